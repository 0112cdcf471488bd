.PHONY: reference

# Secrets for docker-compose.yml.
.env:
	umask 077 && $(PYTHON) -c 'import secrets, sys; [print(f"{name}={secrets.token_hex(24)}") for name in sys.argv[1:]]' \
		GRADESTREAM_OPERATOR_TOKENS GRADESTREAM_TEACHER_TOKENS GRADESTREAM_TUTOR_TOKENS \
		PROMETHEUS_TOKEN GRAFANA_PASSWORD > $@

reference: install
	$(BIN)/python -m deploy.reference.generate
