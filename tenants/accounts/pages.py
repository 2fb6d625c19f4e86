"""The pages behind the mailed links. They do what /api/v1/auth does."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.generic import FormView
from rest_framework.exceptions import APIException
from unfold import widgets

from tenants.accounts import invitations, registration, resets
from tenants.accounts.api import LONGEST_SECRET
from tenants.api.problems import field_errors


def _password(label: str, autocomplete: str) -> forms.CharField:
    widget = widgets.UnfoldAdminPasswordWidget({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, max_length=LONGEST_SECRET, widget=widget)


class AddressForm(forms.Form):
    email = forms.EmailField(max_length=254, widget=widgets.UnfoldAdminEmailInputWidget)


class PasswordForm(forms.Form):
    password = _password("Your password", "current-password")


class NewPasswordForm(forms.Form):
    password = _password("New password", "new-password")
    again = _password("New password again", "new-password")

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["password"] != self.cleaned_data["again"]:
            self.add_error("again", "The two passwords differ.")


class NewAccountForm(NewPasswordForm):
    name = forms.CharField(
        max_length=200, required=False, widget=widgets.UnfoldAdminTextInputWidget
    )
    field_order = ["name"]


@method_decorator([never_cache, sensitive_post_parameters()], name="dispatch")
class Page(FormView):
    template_name = "accounts/page.html"
    title: str
    button: str
    intro = ""

    def act(self, given: dict[str, Any]) -> HttpResponse:
        raise NotImplementedError

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**admin.site.each_context(self.request), **kwargs)

    def form_valid(self, form: forms.Form) -> HttpResponse:
        try:
            return self.act(form.cleaned_data)
        except APIException as error:
            for field, message in field_errors(error.detail):
                form.add_error(field if field in form.fields else None, message)
            return self.form_invalid(form)

    def dead_link(self, advice: str) -> HttpResponse:
        self.title, self.intro = "This link no longer works", advice
        return render(
            self.request, self.template_name, self.get_context_data(form=None), status=404
        )

    def to_login(self, message: str) -> HttpResponse:
        messages.success(self.request, message)
        return redirect("admin:login")


class AskResetPage(Page):
    form_class = AddressForm
    title, button = "Reset your password", "Mail me a link"

    def act(self, given: dict[str, Any]) -> HttpResponse:
        resets.ask(self.request, given["email"].lower())
        return self.to_login("If that address has an account, a link is on its way.")


class ResetPage(Page):
    form_class = NewPasswordForm
    title, button = "Choose a new password", "Save"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if resets.find(kwargs["token"]) is None:
            return self.dead_link("It was used or has expired. Ask for another at the login.")
        return super().dispatch(request, *args, **kwargs)

    def act(self, given: dict[str, Any]) -> HttpResponse:
        resets.confirm(self.kwargs["token"], given["password"])
        return self.to_login("Your password is changed.")


class InvitationPage(Page):
    button = "Accept the invitation"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        member = invitations.find(kwargs["token"])
        if member is None:
            return self.dead_link("It was used, replaced or has expired. Ask for another.")
        self.email = member.user.email
        self.title = f"Join {member.tenant.name or member.tenant.slug}"
        self.intro = f"{self.email} is invited as {member.role}."
        keeps = registration.keeps_password(member.user)
        self.form_class = PasswordForm if keeps else NewAccountForm
        return super().dispatch(request, *args, **kwargs)

    def act(self, given: dict[str, Any]) -> HttpResponse:
        token, name = self.kwargs["token"], given.get("name", "")
        user = registration.accept(self.request, token, self.email, given["password"], name)
        login(self.request, user)
        return redirect("admin:index")
