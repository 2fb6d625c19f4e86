"""The error page. A user of the admin sees it with the admin's menu."""

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def error_page(request: HttpRequest, status: int, title: str, text: str) -> HttpResponse:
    context = {"title": title, "text": text}
    if not (request.path_info.startswith("/admin/") and admin.site.has_permission(request)):
        return render(request, "error.html", context, status=status)
    context |= admin.site.each_context(request)
    return render(request, "admin/tidings/error.html", context, status=status)
