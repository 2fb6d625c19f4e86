"""Bulk jobs: start one, watch its progress and stop it."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import BadRequest, FieldError, PermissionDenied, ValidationError
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html

from notifications.admin.filters import CreatedFilter, OutcomeFilter
from notifications.delivery.actions import bulk
from notifications.delivery.serializers import ReplaySerializer
from notifications.models import BulkJob, Delivery, Lane
from notifications.models.bulk import BulkAction, BulkStatus
from tenants.access import Right
from tenants.admin import rights
from tenants.admin.applied_filters import describe_value
from tenants.admin.base import ScopedAdmin
from tenants.admin.display import Panel, badge, facts, link, url_of
from tenants.admin.forms import Form
from tenants.admin.lists import CURSOR_PARAMETER
from tenants.admin.operations import Operation
from tenants.api.problems import Problem
from tenants.api.serializers import Strict

MAX_COUNTED = 10_000
TONES: dict[str, str] = {BulkStatus.RUNNING: "wait", BulkStatus.DONE: "good"}
ACTION_HELP: dict[str, str] = {
    BulkAction.REPLAY: "A replay sends failed deliveries again, unless expired or erased.",
    BulkAction.CANCEL: "A cancel stops pending deliveries, and the retries of those in flight.",
}
COMPOUND_FILTERS: dict[str, Any] = {"created": CreatedFilter, "outcome": OutcomeFilter}
FILTER_LABELS = {
    "q": "search", "pk__in": "selected", "pk__gte": "from id", "pk__lt": "before id",
    "status__in": "statuses", "due_at__lte": "due by", "lane__due_at__lte": "lane due by",
}  # fmt: skip


def bulk_url(action: str, **filters: Any) -> str:
    return url_of(BulkJob, page=action, **filters)


def _describe_filters(request: HttpRequest, filters: dict[str, Any]) -> dict[str, Any]:
    values = {
        FILTER_LABELS.get(name, name): describe_value(request, Delivery, name, value)
        for name, value in filters.items()
    }
    return values | ({"selected": len(filters["pk__in"])} if "pk__in" in filters else {})


def _parse_filters(request: HttpRequest) -> dict[str, Any]:
    """Accepts the delivery list's filters. Ignoring an unknown one would select too many rows."""
    delivery_admin = admin.site.get_model_admin(Delivery)
    filters: dict[str, Any] = {}
    for name in request.GET:
        value = request.GET.get(name, "")
        if "\0" in value:
            raise BadRequest
        if name == "ids":
            filters["pk__in"] = value.split(",")
        elif name in COMPOUND_FILTERS:
            filters |= COMPOUND_FILTERS[name].as_lookups(value) if value else {}
        elif name in ("tenant", CURSOR_PARAMETER):
            continue
        elif name == "q" or delivery_admin.lookup_allowed(name, value, request):
            filters[name.removesuffix("__exact")] = value
        else:
            raise BadRequest
    return filters


@admin.register(BulkJob)
class BulkJobAdmin(ScopedAdmin):
    deferred_fields = ("filters",)
    list_display = ("__str__", "owner", "state", "progress", "actor", "created")
    list_filter = ("status", "action")
    detail_fields = ("state", "progress", "detail", "actor", "created", "ended_at")
    operations = (Operation("stop", "Stop", when=lambda job: job.status == BulkStatus.RUNNING),)

    @admin.display(description="Status")
    def state(self, job: BulkJob) -> str:
        return badge(job.status, TONES.get(job.status, ""))

    def progress(self, job: BulkJob) -> str:
        if job.total is None:
            return "Waiting for a worker" if job.status == BulkStatus.RUNNING else "Not started"
        verb = "replayed" if job.action == BulkAction.REPLAY else "cancelled"
        in_flight = f"; {job.in_flight:,} in flight" if job.in_flight else ""
        text = f"{job.done:,} of {job.total:,} {verb}{in_flight}"
        bar = '<progress value="{}" max="{}"></progress> {}'
        return format_html(bar, job.done + job.in_flight, job.total, text)

    def is_in_progress(self, obj: Any) -> bool:
        return bool(obj.status == BulkStatus.RUNNING)

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        values = _describe_filters(request, obj.filters)
        values = values or {"filter": "All of the tenant's deliveries"}
        if obj.action == BulkAction.REPLAY:
            values["current_template"] = obj.current_template
        dead_letters = link(url_of(Delivery, page="dead", tenant=obj.tenant.slug), "Dead letters")
        return [Panel("Deliveries", facts=facts(values), more=dead_letters)]

    def stop(self, request: HttpRequest, job: BulkJob, data: Any) -> str:
        if not bulk.stop(job, self.author(request, job.tenant)):
            raise Problem(409, "ended", "Too late: it has already ended.")
        return "Stopped. Its changes so far are not undone."

    def get_urls(self) -> list[Any]:
        own = [self.route(f"{a}/", self.confirm_view, a, action=a) for a in BulkAction.values]
        return own + super().get_urls()

    def confirm_view(self, request: HttpRequest, action: str) -> HttpResponse:
        """Shows how many deliveries the filters match. A POST starts one job for each tenant."""
        tenants = rights.tenants_with_right(request, Right.EDIT)
        if slug := request.GET.get("tenant"):
            tenants = tenants.filter(slug=slug)
        if not (rights.is_operator(request) or tenants.exists()):
            raise PermissionDenied
        try:
            filters, lanes = _parse_filters(request), Lane.objects.filter(tenant__in=tenants)
            rows = bulk.matching_deliveries(action, filters, lanes)
        except (FieldError, IncorrectLookupParameters, ValidationError, ValueError):
            raise BadRequest from None
        matched = list(tenants.filter(Exists(rows.filter(tenant=OuterRef("pk")))))
        schema = ReplaySerializer() if action == BulkAction.REPLAY else Strict()
        form = Form(schema).fill({})
        if request.method == "POST" and matched:
            options = schema.run_validation(form.posted_values(request.POST))
            authors = [self.author(request, tenant) for tenant in matched]
            jobs = [bulk.start(author, action, filters, **options) for author in authors]
            messages.success(request, "Started. It continues if you leave this page.")
            return redirect(url_of(BulkJob, jobs[0].pk if len(jobs) == 1 else None))
        count = rows.filter(tenant__in=matched)[: MAX_COUNTED + 1].count()
        amount = f"more than {MAX_COUNTED:,}" if count > MAX_COUNTED else f"{count:,}"
        title = f"{action.title()} {amount} {'delivery' if count == 1 else 'deliveries'}"
        described = _describe_filters(request, filters)
        values = facts({"tenant": [each.slug for each in matched], **described})
        return self.page(
            request,
            title,
            heading=f"{title}?" if count else f"Nothing to {action}",
            lead=[Panel("", ACTION_HELP[action], facts=values)],
            form=form if count else None,
            submit=title,
            back=url_of(Delivery, page="dead", **({"tenant": slug} if slug else {})),
        )
