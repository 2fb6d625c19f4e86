from rest_framework.routers import SimpleRouter

from tenants import views
from tenants.accounts import urls as accounts

TENANT = r"api/v1/tenants/(?P<slug>[-\w]+)"
SHARED = "api/v1/shared"

router = SimpleRouter(trailing_slash=False)
router.register("api/v1/tenants", views.TenantsView)
router.register(f"{TENANT}/members", views.MembersView)
router.register(f"{TENANT}/api-keys", views.ApiKeysView)

urlpatterns = [*router.urls, *accounts.urlpatterns]
