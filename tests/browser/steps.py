"""What a person does in the admin."""


def log_in(page, email, password):
    """Logs in with requests that share the page's cookies, which is quicker than the form."""
    page.request.get("/admin/login/")
    (token,) = [each["value"] for each in page.context.cookies() if each["name"] == "csrftoken"]
    form = {"username": email, "password": password, "csrfmiddlewaretoken": token}
    assert page.request.post("/admin/login/", form=form, max_redirects=0).status == 302


def fill(page, values):
    for name, value in values.items():
        page.fill(f'[name="{name}"]', value)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.locator("#content").get_by_role("link", name=name, exact=True).first.click()


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")
