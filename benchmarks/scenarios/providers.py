"""Every provider, end to end, against its vendor's fake at 100 ms."""

import os
import time
from collections.abc import Iterator
from typing import Any
from unittest import mock

import django

from benchmarks.compare import RATE_UNIT
from benchmarks.context import Context
from benchmarks.machine import cpu_seconds
from benchmarks.network import load
from benchmarks.network.arrivals import MAX_STALL_SECONDS, DeliveryError
from benchmarks.report import Figure, Row, Target
from benchmarks.systems import Tidings
from benchmarks.traffic import BATCH_SIZE, WARM_UP_COUNT, encode, make_event, port_of
from tests.harness import TenantClient

LATENCY_SECONDS = 0.1
# A run is this many times max_in_flight, which takes two seconds at the highest possible rate.
ROUNDS, MIN_ROUNDS = 20, 5
TEMPLATE = {"subject": "Order {{ data.number }}", "text": "Order {{ data.number }} has shipped."}
ADDRESS_FIELD = {"email": "email", "sms": "phone", "whatsapp": "phone"}
OUTCOMES_SQL = """
    SELECT status, attempt_count, reason, detail, count(*) FROM notifications_delivery
    WHERE tenant_id = (SELECT id FROM tenants_tenant WHERE slug = %s) GROUP BY 1, 2, 3, 4
"""


class ProviderRun:
    """A tenant whose every event goes to one address at one vendor's fake."""

    def __init__(self, tidings: Tidings, vendor: Any) -> None:
        self.tidings, self.vendor = tidings, vendor
        template = None if vendor.channel == "webhook" else TEMPLATE
        self.tenant: TenantClient = tidings.connect(
            vendor.channel, vendor.provider, vendor.settings(), template
        )
        self.max_in_flight = self.tenant.get("channel-configs/main").expect(200)["max_in_flight"]
        self.sent = 0
        field = ADDRESS_FIELD.get(vendor.channel)
        person = {field: vendor.address} if field else {}
        self.tenant.request("PUT", "recipients/ada", person).expect(201)
        if vendor.channel == "push":
            device = {"token": vendor.address, "platform": "android"}
            self.tenant.post("recipients/ada/devices", device).expect(201)

    def send(self, count: int) -> tuple[float, float]:
        """Return the rate, and the worker's milliseconds of CPU for each send."""
        events = [make_event(self.sent + n, to=["ada"]) for n in range(count)]
        requests = [
            encode(self.tenant, "events/batch", {"events": events[start : start + BATCH_SIZE]})
            for start in range(0, count, BATCH_SIZE)
        ]
        self.sent += count
        worker = self.tidings.processes("worker")
        before = cpu_seconds(worker)
        started = load.post(port_of(self.tenant), requests, 4)
        rate = count / (self._last_arrival() - started)
        self._check()
        return rate, (cpu_seconds(worker) - before) / count * 1000

    def _last_arrival(self) -> float:
        accepted, deadline = -1, 0.0
        while self.vendor.accepted < self.sent and not self.vendor.problems:
            if self.vendor.accepted > accepted:
                accepted, deadline = self.vendor.accepted, time.monotonic() + MAX_STALL_SECONDS
            elif time.monotonic() > deadline:
                raise self._failure()
            time.sleep(0.05)
        # The fakes stamp arrivals by the wall clock.
        return self.vendor.server.wait_for(1)[-1].arrived_at - time.time() + time.monotonic()

    def _check(self) -> None:
        """Check that each delivery was sent at its first attempt, and the fake got no others."""
        self.tidings.wait_until_recorded()
        once = sum(row[4] for row in self._outcomes() if row[:2] == ("sent", 1))
        if self.vendor.problems or {once, self.vendor.sends, self.vendor.accepted} != {self.sent}:
            raise self._failure()

    def _outcomes(self) -> list[Any]:
        return self.tidings.sql(OUTCOMES_SQL, [self.tenant.slug])

    def _failure(self) -> DeliveryError:
        vendor = self.vendor
        return DeliveryError(
            f"{vendor.provider}: {self.sent} posted, {vendor.sends} arrived, {vendor.accepted}"
            f" accepted. Deliveries: {self._outcomes()[:5]}. Fake: {vendor.problems[:3]}."
        )


def measure(bench: Context, provider_run: ProviderRun) -> Row:
    count = provider_run.max_in_flight * max(MIN_ROUNDS, bench.scaled(ROUNDS))
    provider_run.send(min(WARM_UP_COUNT, provider_run.max_in_flight * 2))
    rates, cpu = zip(*(provider_run.send(count) for _ in range(bench.runs)), strict=True)
    return Row(
        f"{provider_run.vendor.channel} by {provider_run.vendor.provider}",
        Figure(
            f"{count:,} sends, max_in_flight {provider_run.max_in_flight}", list(rates), RATE_UNIT
        ),
        Target("at least", provider_run.max_in_flight / LATENCY_SECONDS / 2),
        details=(
            Figure("worker CPU, routing included", list(cpu), "ms a send"),
            Figure(
                "worker busy", [r * ms / 1000 for r, ms in zip(rates, cpu, strict=True)], "cores"
            ),
        ),
    )


def load_vendor_fakes(tidings: Tidings) -> dict[tuple[str, str], Any]:
    """Return the fake of every provider that calls a vendor, by channel and name."""
    # The fakes and the registry import models, so they need the install's settings.
    env = tidings.install.env | {"DJANGO_SETTINGS_MODULE": "config.settings"}
    with mock.patch.dict(os.environ, env, clear=True):
        django.setup()
    from channels_app.providers.registry import providers
    from tests.fakes.vendors import vendors

    outbound = [key for key in sorted(providers()) if key[1] != "capture" and key[0] != "in_app"]
    return {key: vendors()[key] for key in outbound}


def run(bench: Context) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    with Tidings(bench.postgres) as tidings:
        known = load_vendor_fakes(tidings)
        if unknown := set(bench.providers) - {name for _, name in known}:
            raise ValueError(f"No provider is named {', '.join(unknown)}.")
        for (_, name), fake in known.items():
            if not bench.providers or name in bench.providers:
                with fake(LATENCY_SECONDS) as vendor:
                    yield measure(bench, ProviderRun(tidings, vendor))
