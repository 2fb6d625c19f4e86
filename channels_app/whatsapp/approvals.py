"""Creates, updates and deletes approvals, to match the templates and the provider's statuses."""

from collections.abc import Iterable, Mapping
from typing import Any, cast

from django.db.models import Q, QuerySet
from django.utils import timezone

from channels_app.callbacks import TemplateStatus
from channels_app.models import ChannelConfig, WhatsAppApproval, WhatsAppTemplate
from channels_app.providers.registry import providers
from channels_app.whatsapp.catalogue import available_templates
from channels_app.whatsapp.manager import ApprovalStatus, ListedTemplate, TemplateManager
from channels_app.whatsapp.wording import without_blanks
from tenants.writes import config_transaction

# New values for the fields of an approval.
Changes = dict[str, Any]


def manager_class(provider: str) -> type[TemplateManager] | None:
    cls = providers().get(("whatsapp", provider))
    return cls if cls and issubclass(cls, TemplateManager) else None


def account_key(provider: str, settings: Mapping[str, Any]) -> str:
    manager = manager_class(provider)
    return f"{provider}:{settings.get(manager.account_setting) if manager else ''}"


def _templates_for(config: ChannelConfig) -> list[WhatsAppTemplate]:
    if config.tenant_id is not None:
        return list(available_templates(config.tenant_id).values())
    served = Q(tenant=None) | Q(tenant__in=config.granted_to.all())
    return list(WhatsAppTemplate.objects.filter(served))


def reconcile(config: ChannelConfig) -> bool:
    """Create the config's missing approvals and delete outdated ones. True if any changed."""
    if not (_missing_approvals(config) or _outdated_approvals(config).exists()):
        return False
    # Under the lock, so that no edit of a template happens between the check and the insert.
    with config_transaction(config.tenant_id):
        _outdated_approvals(config).delete()
        WhatsAppApproval.objects.bulk_create(_missing_approvals(config))
    return True


def _account(config: ChannelConfig) -> str:
    return account_key(config.provider, cast(Mapping[str, Any], config.settings))


def _outdated_approvals(config: ChannelConfig) -> QuerySet[WhatsAppApproval]:
    """Approvals from another account, or for templates that the config no longer sends."""
    wanted = Q(by_hand=True) | Q(template__in=_templates_for(config))
    return WhatsAppApproval.objects.filter(config=config).exclude(wanted, account=_account(config))


def _missing_approvals(config: ChannelConfig) -> list[WhatsAppApproval]:
    approvals = WhatsAppApproval.objects.filter(config=config)
    present = set(approvals.values_list("template", "language"))
    status, reason = initial_status(config.provider)
    common = {"config": config, "account": _account(config), "status": status, "reason": reason}
    return [
        WhatsAppApproval(template=template, language=language, wording=wording, **common)
        for template in _templates_for(config)
        for language, wording in template.content.items()
        if (template.pk, language) not in present
    ]


def initial_status(provider: str) -> tuple[ApprovalStatus, str]:
    if manager_class(provider):
        return ApprovalStatus.NEW, ""
    reason = "This provider takes no submissions. Have the template approved, then record it."
    return ApprovalStatus.UNAVAILABLE, reason


def status_changes(state: TemplateStatus) -> Changes:
    reason = state.reason.replace("\0", "")[:1000]
    changes = {"status": state.status, "reason": reason, "provider_id": state.provider_id}
    return changes | without_blanks(category=state.category)


def listing_changes(listed: ListedTemplate) -> Changes:
    if listed.wording is None:
        reason = "The provider's template is now of a kind that Tidings cannot send."
        return {"status": ApprovalStatus.UNAVAILABLE, "reason": reason}
    held = {"name": listed.state.name, "wording": listed.wording, "category": listed.category}
    return status_changes(listed.state) | held


def save_changes(
    config: ChannelConfig, updates: Iterable[tuple[WhatsAppApproval, Changes]]
) -> bool:
    """Save the changes, except to approvals updated since they were read. True if any differed."""
    changed = [
        (approval, changes)
        for approval, changes in updates
        if any(getattr(approval, name) != value for name, value in changes.items())
    ]
    if changed:
        with config_transaction(config.tenant_id):
            for approval, changes in changed:
                WhatsAppApproval.objects.filter(
                    pk=approval.pk, updated_at=approval.updated_at
                ).update(**changes, updated_at=timezone.now())
    return bool(changed)


def save_statuses(config: ChannelConfig, states: Iterable[TemplateStatus]) -> bool:
    """Save the template statuses from a callback. True if any was new."""
    by_id = {state.provider_id: state for state in states}
    approvals = managed_approvals(config).filter(provider_id__in=by_id)
    updates = [(each, status_changes(by_id[each.provider_id])) for each in approvals]
    return save_changes(config, updates)


def save_categories(config: ChannelConfig, categories: Mapping[str, str]) -> None:
    """Save the categories from a callback, which names each template by the provider's id."""
    approvals = WhatsAppApproval.objects.filter(config=config, provider_id__in=categories)
    save_changes(config, [(each, {"category": categories[each.provider_id]}) for each in approvals])


def managed_approvals(config: ChannelConfig) -> QuerySet[WhatsAppApproval]:
    """The approvals whose status comes from the provider, not from a user's record."""
    return WhatsAppApproval.objects.filter(config=config, by_hand=False)


def set_approval(
    template: WhatsAppTemplate, config: ChannelConfig, language: str, fields: Changes
) -> None:
    """Create or overwrite an approval. Call it inside `config_transaction`."""
    defaults = {"account": _account(config), "by_hand": False, "reason": ""}
    WhatsAppApproval.objects.update_or_create(
        template=template, config=config, language=language, defaults=defaults | fields
    )
