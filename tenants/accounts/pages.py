"""HTML pages that accept an invitation or reset a password, as /api/v1/auth does."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.generic import FormView
from rest_framework.exceptions import APIException, ValidationError
from unfold import widgets

from tenants.accounts import invitations, mail, password_resets, registration
from tenants.accounts.api import MAX_SECRET_LENGTH
from tenants.api.problems import field_errors


def _password_field(label: str, autocomplete: str) -> forms.CharField:
    widget = widgets.UnfoldAdminPasswordWidget({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, max_length=MAX_SECRET_LENGTH, widget=widget)


class AddressForm(forms.Form):
    email = forms.EmailField(max_length=254, widget=widgets.UnfoldAdminEmailInputWidget)


class PasswordForm(forms.Form):
    password = _password_field("Your password", "current-password")


class NewPasswordForm(forms.Form):
    password = _password_field("New password", "new-password")
    again = _password_field("New password again", "new-password")

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["password"] != self.cleaned_data["again"]:
            self.add_error("again", "The two passwords differ.")


class NewAccountForm(NewPasswordForm):
    name = forms.CharField(
        max_length=200, required=False, widget=widgets.UnfoldAdminTextInputWidget
    )
    field_order = ["name"]


@method_decorator([never_cache, sensitive_post_parameters()], name="dispatch")
class AccountPage(FormView):
    template_name = "accounts/page.html"
    title: str
    button: str
    intro = ""

    def submit(self, given: dict[str, Any]) -> HttpResponse:
        raise NotImplementedError

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**admin.site.each_context(self.request), **kwargs)

    def form_valid(self, form: forms.Form) -> HttpResponse:
        try:
            return self.submit(form.cleaned_data)
        except APIException as error:
            for field, message in field_errors(error.detail):
                form.add_error(field if field in form.fields else None, message)
            return self.form_invalid(form)

    def bad_link_page(self, advice: str) -> HttpResponse:
        self.title, self.intro = "This link no longer works", advice
        return self.render_to_response(self.get_context_data(form=None), status=404)

    def redirect_to_login(self, message: str) -> HttpResponse:
        messages.success(self.request, message)
        return redirect("admin:login")


class RequestResetPage(AccountPage):
    form_class = AddressForm
    title, button = "Reset your password", "Mail me a link"

    def submit(self, given: dict[str, Any]) -> HttpResponse:
        password_resets.send_link(self.request, given["email"].lower())
        if not mail.has_server():
            advice = "This install has no mail server. Ask an operator to set your password."
            raise ValidationError(advice)
        return self.redirect_to_login("If that address has an account, a link is on its way.")


class ResetPage(AccountPage):
    form_class = NewPasswordForm
    title, button = "Choose a new password", "Save"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if password_resets.find_user(kwargs["token"]) is None:
            return self.bad_link_page("It was used or has expired. Ask for another at the login.")
        return super().dispatch(request, *args, **kwargs)

    def submit(self, given: dict[str, Any]) -> HttpResponse:
        password_resets.confirm(self.kwargs["token"], given["password"])
        return self.redirect_to_login("Your password is changed.")


class InvitationPage(AccountPage):
    button = "Accept the invitation"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        member = invitations.find_member(kwargs["token"])
        if member is None:
            return self.bad_link_page("It was used, replaced or has expired. Ask for another.")
        self.email = member.user.email
        self.title = f"Join {member.tenant.name or member.tenant.slug}"
        self.intro = f"{self.email} is invited as {member.role}."
        keeps_password = registration.keeps_password(member.user)
        self.form_class = PasswordForm if keeps_password else NewAccountForm
        return super().dispatch(request, *args, **kwargs)

    def submit(self, given: dict[str, Any]) -> HttpResponse:
        token, password, name = self.kwargs["token"], given["password"], given.get("name", "")
        user = registration.accept_invitation(self.request, token, self.email, password, name)
        login(self.request, user)
        return redirect("admin:index")
