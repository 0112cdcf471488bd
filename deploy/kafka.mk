KAFKA_PORT ?= 9092
# Options for a shorter soak, such as SOAK="--runs 1 --events 20000".
SOAK ?=

.PHONY: kafka soak

kafka:
	exec $(PYTHON) deploy/kafka/broker.py --port $(KAFKA_PORT)

soak: install
	$(BIN)/python -m tests.support.soak $(SOAK)
