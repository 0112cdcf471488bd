import pytest

from gradestream import GradestreamError
from gradestream.kafka_settings import KafkaSettings


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "--broker HOST:PORT"),
        ({"broker": "localhost"}, "'localhost' is not of the form HOST:PORT"),
        ({"broker": "kafka://localhost:9092"}, "not of the form"),
        ({"broker": "localhost:9092", "topic_prefix": "a b"}, "TOPIC_PREFIX=a b"),
        ({"broker": "localhost:9092", "kafka_username": "tutor"}, "SASL needs all of"),
        ({"broker": "localhost:9092", "kafka_sasl_mechanism": "GSSAPI"}, "SCRAM-SHA-512"),
        ({"broker": "localhost:9092", "kafka_ca_file": __file__}, "not the PEM file"),
    ],
)
def test_a_mistake_is_named(given, message):
    with pytest.raises(GradestreamError, match=message):
        KafkaSettings.load(**given).connection()


def test_a_flag_wins_over_its_variable(monkeypatch):
    monkeypatch.setenv("GRADESTREAM_BROKER", "localhost:1")
    monkeypatch.setenv("GRADESTREAM_KAFKA_TLS", "true")
    connection = KafkaSettings.load("localhost:2, localhost:3").connection()
    assert connection["bootstrap_servers"] == ["localhost:2", "localhost:3"]
    assert connection["security_protocol"] == "SSL"
