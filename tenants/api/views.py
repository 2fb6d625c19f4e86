"""The bases of every API view: a view sees one tenant, and only within the caller's rights."""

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
from tenants.profile import Profile, profile_of


def refuse_suspended(tenant: TenantRef) -> None:
    if tenant.suspended:
        raise Problem(403, "tenant_suspended", "This tenant is suspended.")


def admit(tenant: TenantRef, recipient: str | None = None) -> None:
    """For a caller who has proved who they are: a stranger must not use up the rate limit."""
    refuse_suspended(tenant)
    rate_limits.spend(tenant, recipient)


class TenantView(GenericViewSet[Any]):
    """Under /tenants/{slug}; or, with no slug in its route, about the operator's shared things."""

    # The right that an action needs, where it is not READ to look and EDIT to change.
    needs: ClassVar[dict[str, Right]] = {}
    # The actions that change something and yet read the query.
    take_query: ClassVar[tuple[str, ...]] = ()
    # The filters of its list.
    selection: ClassVar[type[Strict]] = Strict
    # Whether the recipient named by the route's `id` may use it too, also from a browser.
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
        cors.share(request, response, kwargs["slug"], getattr(self, "tenant", None))
        return response

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self._admit(request, kwargs)
        # An option that is ignored, such as a dry run, would do harm.
        is_write = request.method not in SAFE_METHODS
        if is_write and request.META.get("QUERY_STRING") and self.action not in self.take_query:
            Strict().run_validation(request.query_params.dict())

    def _admit(self, request: Request, kwargs: dict[str, Any]) -> None:
        if any("\0" in str(part) for part in kwargs.values()):
            raise exceptions.NotFound
        rights = self.enter(kwargs.get("slug"))
        if "id" in kwargs:
            if self.for_recipient and kwargs["id"] == self.caller.own_recipient:
                return
            if self.caller.recipient not in (None, kwargs["id"]):
                raise exceptions.NotFound
        usual = Right.READ if request.method in SAFE_METHODS else Right.EDIT
        if not self.needs.get(self.action, usual) & rights:
            raise exceptions.PermissionDenied("Your key's scope or your role does not allow this.")

    @property
    def caller(self) -> Caller:
        return cast(Caller, self.request.user)

    def enter(self, slug: str | None) -> Right:
        caller = self.caller
        if slug is None:
            if not caller.is_operator:
                raise exceptions.PermissionDenied("Only an operator may do this.")
            return caller.rights
        entered = caller.enter_as_found(slug)
        if entered is None:
            raise exceptions.NotFound
        self.tenant, rights = entered
        self.tenant_id = self.tenant.id
        # An operator may still mend a tenant that is suspended or limited, but not send for it.
        if not caller.is_operator or self.needs.get(self.action) is Right.SEND:
            admit(self.tenant, caller.recipient)
        return rights

    def get_queryset(self) -> QuerySet[Any]:
        return super().get_queryset().filter(tenant_id=self.tenant_id)

    def get_serializer_context(self) -> dict[str, Any]:
        context = {**super().get_serializer_context(), "tenant_id": self.tenant_id}
        if self.tenant_id is not None:
            context["phone_region"] = self.profile.phone_region
        return context

    @property
    def profile(self) -> Profile:
        return profile_of(self.tenant.id, self.tenant.version)

    @property
    def author(self) -> writes.Author:
        return writes.Author(self.caller.name, self.tenant_id)

    def read(self, schema: Any) -> Any:
        """The request's body, validated by a serializer class."""
        serializer = schema(data=self.request.data, context=self.get_serializer_context())
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def switch(self, action: str, **values: Any) -> Response:
        instance = self.get_object()
        writes.switch(instance, self.author, action, **values)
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
