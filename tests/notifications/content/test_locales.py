"""A reader gets the content in their language and script."""

import pytest

from notifications.content.catalogue import VersionContent
from notifications.content.language import language_for, text_direction


@pytest.mark.parametrize(
    ("reader", "available", "expected"),
    [
        ("zh-TW", "en zh zh-Hant", "zh-Hant"),
        ("zh-TW", "en zh-HK zh-Hant", "zh-Hant"),
        ("zh-HK", "en zh zh-TW", "zh-TW"),
        ("zh-MO", "en zh-TW zh-HK", "zh-HK"),
        ("zh-Hant-HK", "en zh-Hant zh-HK", "zh-HK"),
        ("zh-Hant", "en zh-CN zh-HK zh-TW", "zh-TW"),
        ("zh-CN", "en zh-Hant zh-Hans", "zh-Hans"),
        ("zh", "en zh-Hant zh-Hans", "zh-Hans"),
        ("zh-Hans-HK", "en zh-HK zh", "zh"),
        ("zh-TW", "en zh-Hans", "en"),
        ("sr-ME", "en sr sr-Latn", "sr-Latn"),
        ("sr-RS", "en sr-Latn sr-Cyrl", "sr-Cyrl"),
        ("sr-Latn-RS", "en sr-RS sr-Latn", "sr-Latn"),
        ("sr-Latn", "en sr", "sr"),
        ("pt-BR", "en pt-PT pt", "pt"),
        ("pt", "en pt-PT pt-BR", "pt-BR"),
        ("pt", "pt-PT pt-BR", "pt-PT"),
        ("pt-AO", "en pt pt-PT", "pt-PT"),
        ("es-MX", "en es es-419", "es-419"),
        ("en-AU", "en-US en-GB", "en-GB"),
        ("de-AT", "en de-CH de-DE", "de-DE"),
        ("de-CH-1996", "en de de-CH", "de-CH"),
        ("ca-ES", "en ca-ES-valencia ca", "ca"),
        ("iw-IL", "en he", "he"),
        ("no", "en nb", "nb"),
        ("xx-YY", "fr en", "fr"),
        ("", "fr en", "fr"),
    ],
)
def test_content_is_chosen_by_language_and_script(reader, available, expected):
    locales = available.split()
    version = VersionContent(locales[0], {locale: {} for locale in locales})
    assert version.for_channel(reader, "email")[0] == expected


def test_a_layout_follows_the_script_of_the_content(tenant):
    frames = {locale: {"text": locale + " {{ content }}"} for locale in ("en", "zh", "zh-Hant")}
    tenant.post("templates", {"key": "frame", "content": frames}).expect(201)
    content = {"en": {"text": "Hello"}, "zh-TW": {"text": "您好"}}
    tenant.post("templates", {"key": "t", "layout": "frame", "content": content}).expect(201)

    shown = tenant.post("templates/t/render", {"locale": "zh-HK"}).expect(200)

    assert (shown["locale"], shown["text"]) == ("zh-TW", "zh-Hant 您好")


def test_built_in_texts_take_the_first_language_that_has_them():
    assert language_for("", "*", "fr-ca", "ar-eg", "en").tag == "ar"


def test_direction_follows_the_script():
    assert {text_direction(tag) for tag in ("ar", "he", "fa", "az-IR", "pa-PK")} == {"rtl"}
    assert {text_direction(tag) for tag in ("en", "az", "ur-Latn", "zh-TW", "xx")} == {"ltr"}
