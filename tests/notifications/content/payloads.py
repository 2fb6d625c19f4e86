"""Webhook bodies with the shape and the bulk of GitHub's and Stripe's."""

API = "https://api.github.com/repos/acme/shop"
WEB = "https://github.com/acme/shop"
COMMENT = "I can reproduce this on Safari 18.\nIt starts after the second coupon is applied."


def _user(login):
    links = ("followers", "following", "gists", "starred", "subscriptions", "repos", "events")
    return {
        "login": login,
        "id": 583231,
        "node_id": "MDQ6VXNlcjU4MzIzMQ==",
        "avatar_url": "https://avatars.githubusercontent.com/u/583231?v=4",
        "url": f"https://api.github.com/users/{login}",
        "html_url": f"https://github.com/{login}",
        **{f"{name}_url": f"https://api.github.com/users/{login}/{name}" for name in links},
        "type": "User",
        "site_admin": False,
    }


REPOSITORY = {
    "id": 1296269,
    "name": "shop",
    "full_name": "acme/shop",
    "private": False,
    "owner": _user("acme"),
    "html_url": WEB,
    "description": "The storefront, the basket and the checkout of the shop that Acme runs",
    "url": API,
    **{f"part{n}_url": f"{API}/part{n}{{/id}}" for n in range(40)},
    "default_branch": "main",
    "merge_commit_message": "PR_TITLE",
}
ISSUE_COMMENT = {
    "action": "created",
    "issue": {
        "url": f"{API}/issues/42",
        "html_url": f"{WEB}/issues/42",
        "id": 1,
        "number": 42,
        "title": "Checkout total is wrong",
        "user": _user("reporter"),
        "labels": [{"id": 2, "name": "bug", "description": "Something is not working"}],
        "state": "open",
        "milestone": {"title": "Spring release"},
        "comments": 3,
        "body": "Steps to reproduce: add two coupons. " * 40,
    },
    "comment": {
        "url": f"{API}/issues/comments/99",
        "html_url": f"{WEB}/issues/42#issuecomment-99",
        "id": 99,
        "user": _user("reviewer"),
        "created_at": "2027-01-04T10:00:00Z",
        "body": COMMENT,
    },
    "repository": REPOSITORY,
    "sender": _user("reviewer"),
}
_COMMITS = [
    {
        "id": f"{n}" * 40,
        "distinct": True,
        "message": message,
        "url": f"{WEB}/commit/{str(n) * 40}",
        "author": {"name": "Committer", "email": "committer@example.com"},
        "modified": ["basket.py"],
    }
    for n, message in enumerate(["Round each line", "Test coupons", "wip", "Fix a typo"])
]
PUSH = {
    "ref": "refs/heads/main",
    "before": "a" * 40,
    "after": "3" * 40,
    "repository": REPOSITORY,
    "pusher": {"name": "committer", "email": "committer@example.com"},
    "sender": _user("committer"),
    "forced": False,
    "compare": f"{WEB}/compare/aaaaaaaaaaaa...333333333333",
    "commits": _COMMITS,
    "head_commit": _COMMITS[-1],
}
PULL_REQUEST = {
    "action": "opened",
    "number": 43,
    "pull_request": {
        "url": f"{API}/pulls/43",
        "html_url": f"{WEB}/pull/43",
        "diff_url": f"{WEB}/pull/43.diff",
        "state": "open",
        "user": _user("committer"),
        "body": "Rounds each line before the sum.",
        "title": "Fix the checkout total",
        "head": {"ref": "rounding", "repo": REPOSITORY},
        "base": {"ref": "main", "repo": REPOSITORY},
    },
    "repository": REPOSITORY,
    "sender": _user("committer"),
}
RECEIPT = "https://pay.stripe.com/receipts/payment/" + "CAcaFwoVYWNjdF8x" * 14
CHARGE_FAILED = {
    "id": "evt_1",
    "object": "event",
    "api_version": "2026-06-30",
    "created": 1799056800,
    "data": {
        "object": {
            "id": "ch_1",
            "object": "charge",
            "amount": 2000,
            "client_secret": "marker-4242",
            "currency": "eur",
            "description": "Order 1042",
            "failure_message": "Your card was declined.",
            "metadata": {"password_reset_message": "marker-4242"},
            "paid": False,
            "receipt_url": RECEIPT,
            "status": "failed",
        }
    },
    "livemode": True,
    "pending_webhooks": 1,
    "type": "charge.failed",
}
