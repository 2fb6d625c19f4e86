from django.urls import path

from tenants.accounts import pages
from tenants.accounts.api import AuthView

ACTIONS = {
    "register": "register",
    "login": "login",
    "refresh": "refresh",
    "password-reset": "ask_reset",
    "password-reset/confirm": "confirm_reset",
}

urlpatterns = [
    *(path(f"api/v1/auth/{at}", AuthView.as_view({"post": act})) for at, act in ACTIONS.items()),
    path("accounts/invitation/<slug:token>", pages.InvitationPage.as_view(), name="invitation"),
    # The admin's login page links to the route of this name.
    path("accounts/reset", pages.AskResetPage.as_view(), name="admin_password_reset"),
    path("accounts/reset/<slug:token>", pages.ResetPage.as_view(), name="password_reset_confirm"),
]
