apiVersion: 1
providers:
  - name: Gradestream
    type: file
    options:
      path: /etc/grafana/dashboards
