"""The routes of tenants, members, API keys and accounts."""

from django.urls import path
from rest_framework.routers import SimpleRouter

from tenants import views
from tenants.accounts import pages
from tenants.accounts.api import AuthView

TENANT_PREFIX = r"api/v1/tenants/(?P<slug>[-\w]+)"
SHARED_PREFIX = "api/v1/shared"

router = SimpleRouter(trailing_slash=False)
router.register("api/v1/tenants", views.TenantsView)
router.register(f"{TENANT_PREFIX}/members", views.MembersView)
router.register(f"{TENANT_PREFIX}/api-keys", views.ApiKeysView)

urlpatterns = [
    *router.urls,
    path("api/v1/auth/register", AuthView.as_view({"post": "register"})),
    path("api/v1/auth/login", AuthView.as_view({"post": "login"})),
    path("api/v1/auth/refresh", AuthView.as_view({"post": "refresh"})),
    path("api/v1/auth/password-reset", AuthView.as_view({"post": "request_reset"})),
    path("api/v1/auth/password-reset/confirm", AuthView.as_view({"post": "confirm_reset"})),
    path("accounts/invitation/<slug:token>", pages.InvitationPage.as_view(), name="invitation"),
    # The admin's login page links to the route of this name.
    path("accounts/reset", pages.RequestResetPage.as_view(), name="admin_password_reset"),
    path("accounts/reset/<slug:token>", pages.ResetPage.as_view(), name="password_reset_confirm"),
]
