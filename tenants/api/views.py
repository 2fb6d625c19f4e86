"""Base classes of the API's views. They limit a view to one tenant and to the caller's rights."""

from typing import Any, ClassVar, cast

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from rest_framework import exceptions, mixins
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from tenants import rate_limits, writes
from tenants.access import Caller, Right, TenantRef
from tenants.api import cors
from tenants.api.problems import Problem
from tenants.api.serializers import Strict
from tenants.profile import TenantProfile, profile_of


def admit_request(tenant: TenantRef, recipient: str | None = None) -> None:
    """Check suspension and the rate limit. Authenticate first, or anyone could use up the limit."""
    if tenant.suspended:
        raise Problem(403, "tenant_suspended", "This tenant is suspended.")
    rate_limits.count_request(tenant, recipient)


class TenantView(GenericViewSet[Any]):
    """A view under /tenants/{slug} or, if its route has no slug, of shared configuration."""

    # The right that each action needs. The default is READ for safe methods, and EDIT for others.
    required_rights: ClassVar[dict[str, Right]] = {}
    # The write actions that accept query parameters.
    query_actions: ClassVar[tuple[str, ...]] = ()
    filter_serializer: ClassVar[type[Strict]] = Strict
    # Whether the recipient in the route's `id` may also use the view, including from a browser.
    for_recipient: ClassVar[bool] = False
    tenant: TenantRef
    tenant_id: int | None = None
    detail = False

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not self.for_recipient:
            return super().dispatch(request, *args, **kwargs)
        response: HttpResponseBase = HttpResponse(status=204)
        if not cors.is_preflight(request):
            response = super().dispatch(request, *args, **kwargs)
        cors.add_headers(request, response, kwargs["slug"], getattr(self, "tenant", None))
        return response

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self._authorize(request, kwargs)
        # Reject query parameters on a write: to ignore one such as `dry_run` would do harm.
        is_write = request.method not in SAFE_METHODS
        if is_write and request.META.get("QUERY_STRING") and self.action not in self.query_actions:
            Strict().run_validation(request.query_params.dict())

    def _authorize(self, request: Request, kwargs: dict[str, Any]) -> None:
        if any("\0" in str(part) for part in kwargs.values()):
            raise exceptions.NotFound
        rights = self.resolve_tenant(kwargs.get("slug"))
        if "id" in kwargs:
            if self.for_recipient and kwargs["id"] == self.caller.own_recipient:
                return
            if self.caller.recipient not in (None, kwargs["id"]):
                raise exceptions.NotFound
        default = Right.READ if request.method in SAFE_METHODS else Right.EDIT
        if not self.required_rights.get(self.action, default) & rights:
            raise exceptions.PermissionDenied("Your key's scope or your role does not allow this.")

    @property
    def caller(self) -> Caller:
        return cast(Caller, self.request.user)

    def resolve_tenant(self, slug: str | None) -> Right:
        """Set `self.tenant` from the slug, and return the caller's rights in it."""
        caller = self.caller
        if slug is None:
            if not caller.is_operator:
                raise exceptions.PermissionDenied("Only an operator may do this.")
            return caller.rights
        access = caller.access_to(slug)
        if access is None:
            raise exceptions.NotFound
        self.tenant, rights = access
        self.tenant_id = self.tenant.id
        # An operator may manage a suspended or rate-limited tenant, but not send for it.
        if not caller.is_operator or self.required_rights.get(self.action) is Right.SEND:
            admit_request(self.tenant, caller.recipient)
        return rights

    def get_queryset(self) -> QuerySet[Any]:
        return super().get_queryset().filter(tenant_id=self.tenant_id)

    def get_serializer_context(self) -> dict[str, Any]:
        context = {**super().get_serializer_context(), "tenant_id": self.tenant_id}
        if self.tenant_id is not None:
            context["phone_region"] = self.profile.phone_region
        return context

    @property
    def profile(self) -> TenantProfile:
        return profile_of(self.tenant.id, self.tenant.version)

    @property
    def author(self) -> writes.Author:
        return writes.Author(self.caller.name, self.tenant_id)

    def validate_body(self, schema: Any) -> Any:
        """The request's body, validated by a serializer class."""
        serializer = schema(data=self.request.data, context=self.get_serializer_context())
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def set_state(self, action: str, **values: Any) -> Response:
        instance = self.get_object()
        writes.set_fields(instance, self.author, action, **values)
        return Response(self.get_serializer(instance).data)


class ReadView(mixins.ListModelMixin, mixins.RetrieveModelMixin, TenantView):
    pass


class ConfigurationView(ReadView):
    """Create, read, patch and delete, each through the model's one write function."""

    lookup_field = "key"
    lookup_value_regex = "[^/]+"

    def create(self, request: Request, **_: Any) -> Response:
        return Response(writes.save(self.get_serializer(data=request.data), self.author).data, 201)

    def partial_update(self, request: Request, **_: Any) -> Response:
        serializer = self.get_serializer(self.get_object(), data=request.data, partial=True)
        return Response(writes.save(serializer, self.author).data)

    def destroy(self, request: Request, **_: Any) -> Response:
        writes.remove(self.get_serializer(self.get_object()), self.author)
        return Response(status=204)
