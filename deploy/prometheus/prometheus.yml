global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: gradestream
    authorization:
      credentials_file: /run/secrets/prometheus_token
    # Compose gives a service's name one address for each of its containers.
    dns_sd_configs:
      - names: [web, worker]
        type: A
        port: 8000
