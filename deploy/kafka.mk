KAFKA_PORT ?= 9092

.PHONY: kafka soak

kafka:
	exec $(PYTHON) deploy/kafka/broker.py --port $(KAFKA_PORT)

soak: install
	$(BIN)/python -m tests.support.soak
