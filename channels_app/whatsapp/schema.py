"""The schema of a wording. Finer points are left to WhatsApp's review."""

from typing import Any

from rest_framework import serializers

from channels_app.whatsapp import wording as words
from tenants.api.serializers import Strict

# What each type of header or button must have, and what else it may.
_FIELDS = {
    "text": ({"text"}, {"example"}),
    **{kind: ({"example"}, {"url"}) for kind in words.MEDIA},
    "url": ({"text", "url"}, {"example"}),
    "phone": ({"text", "phone"}, set()),
    "quick_reply": ({"text"}, set()),
    "copy_code": ({"text"}, set()),
}


def _url() -> serializers.RegexField:
    messages = {"invalid": "Enter a URL that starts with https://, with no variable in its host."}
    return serializers.RegexField(
        r"^https?://[A-Za-z0-9.-]+(:\d{1,5})?([/?]\S*)?\Z",
        max_length=2000,
        required=False,
        error_messages=messages,
    )


class _Part(Strict):
    url = _url()
    example = serializers.CharField(max_length=2000, required=False)

    def validate(self, attrs: dict[str, str]) -> dict[str, str]:
        needed, allowed = _FIELDS[attrs["type"]]
        names = words.variables(words.pattern(attrs))
        if len(names) > 1:
            raise serializers.ValidationError("A header or a button takes one variable at most.")
        if missing := (needed | ({"example"} if names else set())) - set(attrs):
            raise serializers.ValidationError(dict.fromkeys(missing, "This field is required."))
        if extra := set(attrs) - needed - allowed - {"type"}:
            raise serializers.ValidationError(dict.fromkeys(extra, "This type does not take it."))
        return attrs


class WhatsAppHeaderSerializer(_Part):
    type = serializers.ChoiceField(("text", *words.MEDIA))
    text = serializers.CharField(max_length=60, required=False)

    def validate(self, attrs: dict[str, str]) -> dict[str, str]:
        attrs = super().validate(attrs)
        if attrs["type"] in words.MEDIA:
            try:
                _url().run_validation(attrs["example"])
            except serializers.ValidationError as error:
                raise serializers.ValidationError({"example": error.detail}) from None
        return attrs


class WhatsAppButtonSerializer(_Part):
    type = serializers.ChoiceField(("url", "quick_reply", "phone", "copy_code"))
    text = serializers.CharField(max_length=25)
    phone = serializers.RegexField(r"^\+?\d{3,19}\Z", required=False)


class WhatsAppWordingSerializer(Strict):
    body = serializers.CharField(max_length=1024)
    examples = serializers.DictField(child=serializers.CharField(max_length=1024), required=False)
    header = WhatsAppHeaderSerializer(required=False)
    footer = serializers.CharField(max_length=60, required=False)
    buttons = serializers.ListField(child=WhatsAppButtonSerializer(), max_length=10, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        names, examples = words.variables(attrs["body"]), attrs.get("examples", {})
        if attrs["body"].count("{{") != len(words.VARIABLE.findall(attrs["body"])):
            message = "Write variables as {{1}} or {{day}}. Liquid goes in a step's parameters."
            raise serializers.ValidationError({"body": message})
        attrs["body"] = words.VARIABLE.sub(r"{{\1}}", attrs["body"])
        # A variable that has no example is shown to the reviewer by its name.
        attrs["examples"] = {name: examples.get(name, name) for name in names}
        if words.is_code(attrs) and (names != ["1"] or "header" in attrs or attrs["buttons"][1:]):
            raise serializers.ValidationError(
                "A copy_code button goes with a body whose one variable is {{1}}, and nothing else."
            )
        return words.without_blanks(**attrs)
