"""The Faust app: its settings, its table and its three agents."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import faust

from gradestream.kafka_settings import KafkaSettings
from streams.worker.faust_patch import App, Fetch
from streams.worker.layout import Layout
from streams.worker.replica import ROCKSDB_OPTIONS
from streams.worker.settings import WorkerSettings
from streams.worker.term import Term

Handler = Callable[[Term, Fetch], None]


def make_app(
    kafka: KafkaSettings,
    settings: WorkerSettings,
    layout: Layout,
    folder: Path,
    deliver: Callable[[Handler, Fetch], None],
) -> tuple[App, Any]:
    """The app and its table. `deliver` calls a handler with the term that a fetch belongs to."""
    connection = kafka.connection()
    credentials = None
    if kafka.kafka_sasl_mechanism:
        credentials = faust.SASLCredentials(
            username=connection["sasl_plain_username"],
            password=connection["sasl_plain_password"],
            mechanism=kafka.kafka_sasl_mechanism,
            ssl_context=connection["ssl_context"],
        )
    app = App(
        layout.group,
        broker=[f"kafka://{address}" for address in connection["bootstrap_servers"]],
        broker_client_id=connection["client_id"],
        broker_credentials=credentials,
        ssl_context=connection["ssl_context"],
        broker_session_timeout=settings.session_seconds,
        broker_heartbeat_interval=min(0.5, settings.session_seconds / 4),
        broker_rebalance_timeout=30,
        broker_request_timeout=60,
        consumer_auto_offset_reset="earliest",
        consumer_metadata_max_age_ms=30_000,
        stream_buffer_maxsize=4,
        store="rocksdb://",
        datadir=folder,
        tabledir=folder,
        table_standby_replicas=settings.standby_replicas,
        topic_allow_declare=False,
        topic_disable_leader=True,
    )
    changelog = app.topic(layout.changelog, acks=False)
    table = app.Table(
        "state",
        key_type=bytes,
        value_type=bytes,
        partitions=layout.partitions,
        changelog_topic=changelog,
        options=dict(ROCKSDB_OPTIONS),
    )

    @app.agent(app.topic(*layout.inputs, acks=False))
    async def route(stream: Any) -> None:
        async for fetch in stream:
            deliver(Term.route, fetch)

    @app.agent(app.topic(layout.journal, acks=False))
    async def grade(stream: Any) -> None:
        async for fetch in stream:
            deliver(Term.grade, fetch)

    @app.agent(changelog)
    async def restore(stream: Any) -> None:
        async for fetch in stream:
            deliver(Term.restore, fetch)

    return app, table
