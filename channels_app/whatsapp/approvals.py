"""Keeps each config's approvals in line with its templates and with the provider's word."""

from collections.abc import Iterable, Mapping
from typing import Any, cast

from django.db.models import Q, QuerySet
from django.utils import timezone

from channels_app.callbacks import TemplateStatus
from channels_app.models import ChannelConfig, WhatsAppApproval, WhatsAppTemplate
from channels_app.providers.registry import providers
from channels_app.whatsapp.catalogue import templates_serving
from channels_app.whatsapp.manager import Listed, Status, TemplateManager
from tenants.writes import changing

RECORD_BY_HAND = "This provider takes no submissions. Have the template approved, then record it."
Changes = dict[str, Any]


def manager_of(provider: str) -> type[TemplateManager] | None:
    cls = providers().get(("whatsapp", provider))
    return cls if cls and issubclass(cls, TemplateManager) else None


def account_of(provider: str, settings: Mapping[str, Any]) -> str:
    manager = manager_of(provider)
    return f"{provider}:{settings.get(manager.account_setting) if manager else ''}"


def templates_for(config: ChannelConfig) -> list[WhatsAppTemplate]:
    if config.tenant_id is not None:
        return list(templates_serving(config.tenant_id).values())
    served = Q(tenant=None) | Q(tenant__in=config.granted_to.all())
    return list(WhatsAppTemplate.objects.filter(served))


def reconcile(config: ChannelConfig) -> bool:
    """Give the config an approval for each language that it may send. True if any changed."""
    if not (_missing(config) or _outdated(config).exists()):
        return False
    # Under the lock, so that no edit of a template slips between the look and the insert.
    with changing(config.tenant_id):
        _outdated(config).delete()
        WhatsAppApproval.objects.bulk_create(_missing(config))
    return True


def _account(config: ChannelConfig) -> str:
    return account_of(config.provider, cast(Mapping[str, Any], config.settings))


def _outdated(config: ChannelConfig) -> QuerySet[WhatsAppApproval]:
    """Those of another account, and those of templates that the config no longer serves."""
    wanted = Q(by_hand=True) | Q(template__in=templates_for(config))
    return WhatsAppApproval.objects.filter(config=config).exclude(wanted, account=_account(config))


def _missing(config: ChannelConfig) -> list[WhatsAppApproval]:
    account = _account(config)
    present = set(
        WhatsAppApproval.objects.filter(config=config).values_list("template", "language")
    )
    status, reason = first_status(config.provider)
    return [
        WhatsAppApproval(
            template=template,
            config=config,
            language=language,
            account=account,
            status=status,
            reason=reason,
            wording=wording,
        )
        for template in templates_for(config)
        for language, wording in template.content.items()
        if (template.pk, language) not in present
    ]


def first_status(provider: str) -> tuple[Status, str]:
    return (Status.NEW, "") if manager_of(provider) else (Status.UNAVAILABLE, RECORD_BY_HAND)


def judged(state: TemplateStatus) -> Changes:
    reason = state.reason.replace("\0", "")[:1000]
    return {"status": state.status, "reason": reason, "provider_id": state.provider_id}


def adopted(listed: Listed) -> Changes:
    if listed.wording is None:
        reason = "The provider's template is now of a kind that Tidings cannot send."
        return {"status": Status.UNAVAILABLE, "reason": reason}
    return judged(listed.state) | {"name": listed.state.name, "wording": listed.wording}


def apply(config: ChannelConfig, findings: Iterable[tuple[WhatsAppApproval, Changes]]) -> bool:
    """Store what is new, unless a later word has come meanwhile. True if anything was."""
    news = [
        (approval, changes)
        for approval, changes in findings
        if any(getattr(approval, name) != value for name, value in changes.items())
    ]
    if news:
        with changing(config.tenant_id):
            for approval, changes in news:
                same = WhatsAppApproval.objects.filter(
                    pk=approval.pk, updated_at=approval.updated_at
                )
                same.update(**changes, updated_at=timezone.now())
    return bool(news)


def hear(config: ChannelConfig, states: Iterable[TemplateStatus]) -> bool:
    """Apply a callback's verdicts. True if any was new."""
    by_id = {state.provider_id: state for state in states}
    approvals = managed(config).filter(provider_id__in=by_id)
    return apply(config, [(each, judged(by_id[each.provider_id])) for each in approvals])


def managed(config: ChannelConfig) -> QuerySet[WhatsAppApproval]:
    return WhatsAppApproval.objects.filter(config=config, by_hand=False)


def put(template: WhatsAppTemplate, config: ChannelConfig, language: str, fields: Changes) -> None:
    """Set an approval outright, inside a write."""
    usual = {
        "account": _account(config),
        "by_hand": False,
        "reason": "",
    }
    WhatsAppApproval.objects.update_or_create(
        template=template, config=config, language=language, defaults=usual | fields
    )
