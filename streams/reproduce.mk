.PHONY: reproduce

# DATA holds SemEval's beetle/ and scientsbank/, or a folder semeval/ that does.
reproduce: install
	@test -d "$(DATA)" || { echo "Usage: make reproduce DATA=folder/of/semeval"; exit 1; }
	data="$(DATA)"; if [ -d "$$data/semeval" ]; then data="$$data/semeval"; fi; \
	$(BIN)/python -m streams.evaluation.reproduction "$$data" docs/papers.md
