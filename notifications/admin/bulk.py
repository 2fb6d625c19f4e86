"""Bulk jobs: asking for one, and watching it."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import BadRequest, FieldError, PermissionDenied, ValidationError
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html

from notifications.admin.filters import CreatedFilter, OutcomeFilter
from notifications.delivery import bulk
from notifications.delivery.serializers import ReplaySerializer
from notifications.models import BulkJob, Delivery
from notifications.models.bulk import BulkAction, BulkStatus
from tenants.access import Right
from tenants.admin import rights
from tenants.admin.base import ScopedAdmin
from tenants.admin.display import Panel, badge, facts, link, url_of
from tenants.admin.forms import Form
from tenants.admin.lists import CURSOR
from tenants.admin.operations import Operation
from tenants.api.problems import Problem
from tenants.api.serializers import Strict

MOST_COUNTED = 10_000
TONES: dict[str, str] = {BulkStatus.RUNNING: "wait", BulkStatus.DONE: "good"}
TAKES: dict[str, str] = {
    BulkAction.REPLAY: "A replay sends failed deliveries again, unless expired or erased.",
    BulkAction.CANCEL: "A cancel stops pending deliveries, and the retries of those in flight.",
}
COMPOUND: dict[str, Any] = {"created": CreatedFilter, "outcome": OutcomeFilter}
WORDS = {
    "q": "search", "pk__in": "selected", "pk__gte": "from id", "pk__lt": "before id",
    "status__in": "statuses", "due_at__lte": "due by", "lane__due_at__lte": "lane due by",
}  # fmt: skip


def bulk_url(action: str, **filters: Any) -> str:
    return url_of(BulkJob, page=action, **filters)


def _described(filters: dict[str, Any]) -> dict[str, Any]:
    said = {WORDS.get(name, name): value or "(none)" for name, value in filters.items()}
    return said | ({"selected": len(filters["pk__in"])} if "pk__in" in filters else {})


def _filters(request: HttpRequest) -> dict[str, Any]:
    """Those of the list of deliveries. To ignore an unknown one would select too much."""
    listing = admin.site.get_model_admin(Delivery)
    filters: dict[str, Any] = {}
    for name in request.GET:
        value = request.GET.get(name, "")
        if "\0" in value:
            raise BadRequest
        if name == "ids":
            filters["pk__in"] = value.split(",")
        elif name in COMPOUND:
            filters |= COMPOUND[name].as_lookups(value) if value else {}
        elif name in ("tenant", CURSOR):
            continue
        elif name == "q" or listing.lookup_allowed(name, value, request):
            filters[name.removesuffix("__exact")] = value
        else:
            raise BadRequest
    return filters


@admin.register(BulkJob)
class BulkJobAdmin(ScopedAdmin):
    heavy = ("filters",)
    list_display = ("__str__", "owner", "state", "progress", "actor", "created")
    list_filter = ("status", "action")
    details = ("state", "progress", "detail", "actor", "created", "ended_at")
    operations = (Operation("stop", "Stop", when=lambda job: job.status == BulkStatus.RUNNING),)

    @admin.display(description="Status")
    def state(self, job: BulkJob) -> str:
        return badge(job.status, TONES.get(job.status, ""))

    def progress(self, job: BulkJob) -> str:
        if job.total is None:
            return "Waiting for a worker" if job.status == BulkStatus.RUNNING else "Not begun"
        verb = "replayed" if job.action == BulkAction.REPLAY else "cancelled"
        late = f"; {job.in_flight:,} in flight" if job.in_flight else ""
        said = f"{job.done:,} of {job.total:,} {verb}{late}"
        bar = '<progress value="{}" max="{}"></progress> {}'
        return format_html(bar, job.done + job.in_flight, job.total, said)

    def is_moving(self, obj: Any) -> bool:
        return bool(obj.status == BulkStatus.RUNNING)

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        said = _described(obj.filters) or {"filter": "All of the tenant's"}
        if obj.action == BulkAction.REPLAY:
            said["current_template"] = obj.current_template
        letters = link(url_of(Delivery, page="dead", tenant=obj.tenant.slug), "Dead letters")
        return [Panel("Deliveries", facts=facts(said), more=letters)]

    def stop(self, request: HttpRequest, job: BulkJob, data: Any) -> str:
        if not bulk.stop(job, self.author(request, job.tenant)):
            raise Problem(409, "ended", "Too late: it has already ended.")
        return "Stopped. What it had done stays done."

    def get_urls(self) -> list[Any]:
        asks = [self.route(f"{a}/", self.ask, a, action=a) for a in BulkAction.values]
        return asks + super().get_urls()

    def ask(self, request: HttpRequest, action: str) -> HttpResponse:
        """Shows what a filter selects, and on a POST starts a job for each tenant."""
        tenants = rights.tenants_with(request, Right.EDIT)
        if slug := request.GET.get("tenant"):
            tenants = tenants.filter(slug=slug)
        if not (rights.is_operator(request) or tenants.exists()):
            raise PermissionDenied
        try:
            rows = bulk.matching(action, filters := _filters(request))
        except (FieldError, IncorrectLookupParameters, ValidationError, ValueError):
            raise BadRequest from None
        found = list(tenants.filter(Exists(rows.filter(tenant=OuterRef("pk")))))
        schema = ReplaySerializer() if action == BulkAction.REPLAY else Strict()
        form = Form(schema).show({})
        if request.method == "POST" and found:
            options = schema.run_validation(form.given(request.POST))
            jobs = [bulk.start(self.author(request, t), action, filters, **options) for t in found]
            messages.success(request, "Started. It goes on if you leave this page.")
            return redirect(url_of(BulkJob, jobs[0].pk if len(jobs) == 1 else None))
        count = rows.filter(tenant__in=found)[: MOST_COUNTED + 1].count()
        amount = f"more than {MOST_COUNTED:,}" if count > MOST_COUNTED else f"{count:,}"
        title = f"{action.title()} {amount} {'delivery' if count == 1 else 'deliveries'}"
        said = facts({"tenant": [tenant.slug for tenant in found], **_described(filters)})
        return self.page(
            request,
            title,
            heading=f"{title}?" if count else f"Nothing to {action}",
            lead=[Panel("", TAKES[action], facts=said)],
            form=form if count else None,
            submit=action.title(),
            back=url_of(Delivery, page="dead", **({"tenant": slug} if slug else {})),
        )
