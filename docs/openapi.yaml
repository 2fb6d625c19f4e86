openapi: 3.0.3
info:
  title: Tidings
  version: '1'
  description: Send events. Tidings picks the recipients, delivers and explains each
    message.
paths:
  /api/v1/auth/login:
    post:
      operationId: api_v1_auth_login_create
      description: Exchange an email address and a password for tokens.
      tags:
      - auth
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LoginRequest'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tokens'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/auth/password-reset:
    post:
      operationId: api_v1_auth_password_reset_create
      description: Mail a reset link. The response is the same whether or not the
        account exists.
      tags:
      - auth
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AddressRequest'
        required: true
      responses:
        '202':
          description: No response body
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/auth/password-reset/confirm:
    post:
      operationId: api_v1_auth_password_reset_confirm_create
      description: Set a new password, which revokes the user's tokens and sessions.
      tags:
      - auth
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewPasswordRequest'
        required: true
      responses:
        '204':
          description: No response body
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/auth/refresh:
    post:
      operationId: api_v1_auth_refresh_create
      description: Exchange a refresh token, once, for new tokens.
      tags:
      - auth
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RefreshRequest'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tokens'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/auth/register:
    post:
      operationId: api_v1_auth_register_create
      description: Accept an invitation, or sign up if sign-up is open. A member gives
        their password.
      tags:
      - auth
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RegistrationRequest'
        required: true
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tokens'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/shared/channel-configs:
    get:
      operationId: api_v1_shared_channel_configs_list
      description: A channel config is an account at a provider, with its rate limit
        and retry policy.
      parameters:
      - in: query
        name: channel
        schema:
          enum:
          - email
          - sms
          - push
          - whatsapp
          - webhook
          - chat
          - in_app
          type: string
          minLength: 1
        description: |-
          * `email` - email
          * `sms` - sms
          * `push` - push
          * `whatsapp` - whatsapp
          * `webhook` - webhook
          * `chat` - chat
          * `in_app` - in_app
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      tags:
      - shared
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedSharedChannelConfigList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: api_v1_shared_channel_configs_create
      description: A channel config is an account at a provider, with its rate limit
        and retry policy.
      tags:
      - shared
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SharedChannelConfigRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SharedChannelConfig'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/shared/channel-configs/{key}:
    get:
      operationId: api_v1_shared_channel_configs_retrieve
      description: A channel config is an account at a provider, with its rate limit
        and retry policy.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      tags:
      - shared
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SharedChannelConfig'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      operationId: api_v1_shared_channel_configs_partial_update
      description: A channel config is an account at a provider, with its rate limit
        and retry policy.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      tags:
      - shared
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedSharedChannelConfigRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SharedChannelConfig'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      operationId: api_v1_shared_channel_configs_destroy
      description: A channel config is an account at a provider, with its rate limit
        and retry policy.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      tags:
      - shared
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/shared/channel-configs/{key}/pause:
    post:
      operationId: api_v1_shared_channel_configs_pause_create
      description: Hold this config's deliveries until it is resumed.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      tags:
      - shared
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SharedChannelConfig'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/shared/channel-configs/{key}/resume:
    post:
      operationId: api_v1_shared_channel_configs_resume_create
      description: A channel config is an account at a provider, with its rate limit
        and retry policy.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      tags:
      - shared
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SharedChannelConfig'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/shared/channel-configs/{key}/test:
    post:
      operationId: api_v1_shared_channel_configs_test_create
      description: Send a test message through this config, and return the provider's
        response.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      tags:
      - shared
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TrialRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TrialResult'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/shared/templates:
    get:
      operationId: api_v1_shared_templates_list
      description: A template holds the content of a message, for each language. It
        keeps its versions.
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      tags:
      - shared
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedSharedTemplateList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: api_v1_shared_templates_create
      description: A template holds the content of a message, for each language. It
        keeps its versions.
      tags:
      - shared
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SharedTemplateRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SharedTemplate'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/shared/templates/{key}:
    get:
      operationId: api_v1_shared_templates_retrieve
      description: A template holds the content of a message, for each language. It
        keeps its versions.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      tags:
      - shared
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SharedTemplate'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      operationId: api_v1_shared_templates_partial_update
      description: A template holds the content of a message, for each language. It
        keeps its versions.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      tags:
      - shared
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedSharedTemplateRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SharedTemplate'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      operationId: api_v1_shared_templates_destroy
      description: A template holds the content of a message, for each language. It
        keeps its versions.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      tags:
      - shared
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/shared/templates/{key}/render:
    post:
      operationId: api_v1_shared_templates_render_create
      description: |-
        Preview the template with the given sample, or else with its own.

        Give `content` to preview an unsaved one.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      tags:
      - shared
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RenderRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Rendered'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/shared/templates/{key}/rollback:
    post:
      operationId: api_v1_shared_templates_rollback_create
      description: Create a new version with the content of an earlier one.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      tags:
      - shared
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RollbackRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SharedTemplate'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/shared/templates/{key}/versions:
    get:
      operationId: api_v1_shared_templates_versions_list
      description: A template holds the content of a message, for each language. It
        keeps its versions.
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      tags:
      - shared
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedTemplateVersionList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/shared/whatsapp-templates:
    get:
      operationId: api_v1_shared_whatsapp_templates_list
      description: WhatsApp templates, with the state of their approval at each provider.
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      tags:
      - shared
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedSharedWhatsAppTemplateList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: api_v1_shared_whatsapp_templates_create
      description: WhatsApp templates, with the state of their approval at each provider.
      tags:
      - shared
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SharedWhatsAppTemplateRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SharedWhatsAppTemplate'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/shared/whatsapp-templates/{key}:
    get:
      operationId: api_v1_shared_whatsapp_templates_retrieve
      description: WhatsApp templates, with the state of their approval at each provider.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      tags:
      - shared
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SharedWhatsAppTemplate'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      operationId: api_v1_shared_whatsapp_templates_partial_update
      description: WhatsApp templates, with the state of their approval at each provider.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      tags:
      - shared
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedSharedWhatsAppTemplateRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SharedWhatsAppTemplate'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      operationId: api_v1_shared_whatsapp_templates_destroy
      description: WhatsApp templates, with the state of their approval at each provider.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      tags:
      - shared
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/shared/whatsapp-templates/sync:
    post:
      operationId: api_v1_shared_whatsapp_templates_sync_create
      description: Import the templates that a config's account already has.
      tags:
      - shared
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WhatsAppSyncRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WhatsAppSync'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants:
    get:
      operationId: api_v1_tenants_list
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      tags:
      - tenants
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedTenantList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: api_v1_tenants_create
      tags:
      - tenants
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TenantRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NewTenant'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}:
    get:
      operationId: api_v1_tenants_retrieve
      parameters:
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - tenants
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tenant'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      operationId: api_v1_tenants_partial_update
      parameters:
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - tenants
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedTenantRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tenant'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/api-keys:
    get:
      operationId: api_v1_tenants_api_keys_list
      description: DELETE revokes a key.
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - api-keys
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedApiKeyList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: api_v1_tenants_api_keys_create
      description: DELETE revokes a key.
      parameters:
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - api-keys
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ApiKeyRequest'
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ApiKey'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/api-keys/{id}:
    get:
      operationId: api_v1_tenants_api_keys_retrieve
      description: DELETE revokes a key.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - api-keys
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ApiKey'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      operationId: api_v1_tenants_api_keys_partial_update
      description: DELETE revokes a key.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - api-keys
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedApiKeyRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ApiKey'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      operationId: api_v1_tenants_api_keys_destroy
      description: DELETE revokes a key.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - api-keys
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/channel-configs:
    get:
      operationId: api_v1_tenants_channel_configs_list
      description: A channel config is an account at a provider, with its rate limit
        and retry policy.
      parameters:
      - in: query
        name: channel
        schema:
          enum:
          - email
          - sms
          - push
          - whatsapp
          - webhook
          - chat
          - in_app
          type: string
          minLength: 1
        description: |-
          * `email` - email
          * `sms` - sms
          * `push` - push
          * `whatsapp` - whatsapp
          * `webhook` - webhook
          * `chat` - chat
          * `in_app` - in_app
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - channel-configs
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedChannelConfigList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: api_v1_tenants_channel_configs_create
      description: A channel config is an account at a provider, with its rate limit
        and retry policy.
      parameters:
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - channel-configs
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ChannelConfigRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChannelConfig'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/channel-configs/{key}:
    get:
      operationId: api_v1_tenants_channel_configs_retrieve
      description: A channel config is an account at a provider, with its rate limit
        and retry policy.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - channel-configs
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChannelConfig'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      operationId: api_v1_tenants_channel_configs_partial_update
      description: A channel config is an account at a provider, with its rate limit
        and retry policy.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - channel-configs
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedChannelConfigRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChannelConfig'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      operationId: api_v1_tenants_channel_configs_destroy
      description: A channel config is an account at a provider, with its rate limit
        and retry policy.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - channel-configs
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/channel-configs/{key}/pause:
    post:
      operationId: api_v1_tenants_channel_configs_pause_create
      description: Hold this config's deliveries until it is resumed.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - channel-configs
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChannelConfig'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/channel-configs/{key}/resume:
    post:
      operationId: api_v1_tenants_channel_configs_resume_create
      description: A channel config is an account at a provider, with its rate limit
        and retry policy.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - channel-configs
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChannelConfig'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/channel-configs/{key}/test:
    post:
      operationId: api_v1_tenants_channel_configs_test_create
      description: Send a test message through this config, and return the provider's
        response.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - channel-configs
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TrialRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TrialResult'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/deliveries:
    get:
      operationId: api_v1_tenants_deliveries_list
      parameters:
      - in: query
        name: channel
        schema:
          enum:
          - email
          - sms
          - push
          - whatsapp
          - webhook
          - chat
          - in_app
          type: string
          minLength: 1
        description: |-
          * `email` - email
          * `sms` - sms
          * `push` - push
          * `whatsapp` - whatsapp
          * `webhook` - webhook
          * `chat` - chat
          * `in_app` - in_app
      - in: query
        name: config
        schema:
          type: string
          minLength: 1
      - name: cursor
        in: query
        schema:
          type: string
      - in: query
        name: event
        schema:
          type: string
          format: uuid
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: query
        name: reason
        schema:
          type: string
          minLength: 1
        description: The reason that a delivery shows.
      - in: query
        name: recipient
        schema:
          type: string
          minLength: 1
      - in: query
        name: since
        schema:
          type: string
          format: date-time
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      - in: query
        name: status
        schema:
          enum:
          - pending
          - sending
          - sent
          - delivered
          - bounced
          - failed
          - skipped
          - cancelled
          type: string
          minLength: 1
        description: |-
          * `pending` - Pending
          * `sending` - Sending
          * `sent` - Sent
          * `delivered` - Delivered
          * `bounced` - Bounced
          * `failed` - Failed
          * `skipped` - Skipped
          * `cancelled` - Cancelled
      - in: query
        name: until
        schema:
          type: string
          format: date-time
      - in: query
        name: upload
        schema:
          type: string
          format: uuid
      tags:
      - deliveries
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedDeliveryList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/deliveries/{id}:
    get:
      operationId: api_v1_tenants_deliveries_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        description: A UUID string identifying this delivery.
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - deliveries
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DeliveryDetail'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/deliveries/{id}/replay:
    post:
      operationId: api_v1_tenants_deliveries_replay_create
      description: Send a delivery that has ended again, with the same id.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        description: A UUID string identifying this delivery.
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - deliveries
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReplayRequest'
      security:
      - bearer: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DeliveryDetail'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/deliveries/cancel:
    post:
      operationId: api_v1_tenants_deliveries_cancel_create
      description: Cancel the pending deliveries that match the filters. Those in
        flight are not retried.
      parameters:
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - deliveries
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BulkRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Cancelled'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/deliveries/replay:
    post:
      operationId: deliveries_replay_selected
      description: Replay the deliveries that match the filters, have failed and have
        not expired.
      parameters:
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - deliveries
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BulkReplayRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Replayed'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/erase:
    post:
      operationId: api_v1_tenants_erase_create
      description: Erase the person with this email or phone, and their history. This
        cannot be undone.
      parameters:
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - erase
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EmailOrPhoneRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Erased'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/events:
    get:
      operationId: api_v1_tenants_events_list
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: query
        name: since
        schema:
          type: string
          format: date-time
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      - in: query
        name: source
        schema:
          type: string
          minLength: 1
      - in: query
        name: status
        schema:
          enum:
          - received
          - routed
          - unmatched
          - cancelled
          - failed
          type: string
          minLength: 1
        description: |-
          * `received` - Received
          * `routed` - Routed
          * `unmatched` - Unmatched
          * `cancelled` - Cancelled
          * `failed` - Failed
      - in: query
        name: type
        schema:
          type: string
          minLength: 1
      - in: query
        name: until
        schema:
          type: string
          format: date-time
      tags:
      - events
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedStoredEventList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: api_v1_tenants_events_create
      description: Accept one event. Once the response is 202, the event is stored
        and is never lost.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeated request with the same key gets the first response
          again.
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - events
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EventRequest'
        required: true
      security:
      - bearer: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Accepted'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/events/{id}/process:
    post:
      operationId: api_v1_tenants_events_process_create
      description: Route the event now, unless it is already routed. It is safe to
        repeat this request.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        required: true
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - events
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EventDetail'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/events/{id}:
    get:
      operationId: api_v1_tenants_events_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        description: A UUID string identifying this event.
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - events
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EventDetail'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/events/{id}/cancel:
    post:
      operationId: api_v1_tenants_events_cancel_create
      description: Cancel the event's pending deliveries. Those in flight are not
        retried.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        description: A UUID string identifying this event.
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - events
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Cancelled'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/events/{id}/replay:
    post:
      operationId: api_v1_tenants_events_replay_create
      description: Route an event again after its routing failed. Nobody is notified
        twice.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        description: A UUID string identifying this event.
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - events
      security:
      - bearer: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EventDetail'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/events/batch:
    post:
      operationId: api_v1_tenants_events_batch_create
      description: 'Accept many events in one transaction: either all of them, or
        none.'
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeated request with the same key gets the first response
          again.
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - events
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BatchRequest'
        required: true
      security:
      - bearer: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AcceptedBatch'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/events/preview:
    post:
      operationId: api_v1_tenants_events_preview_create
      description: Show what this event would send, to whom and why. Nothing is stored
        or sent.
      parameters:
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - events
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EventRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preview'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/export:
    get:
      operationId: api_v1_tenants_export_retrieve
      description: Export everything that is stored about the person with this email
        or phone.
      parameters:
      - in: query
        name: email
        schema:
          type: string
          format: idn-email
          minLength: 1
          maxLength: 254
        description: Give this or a phone.
      - in: query
        name: phone
        schema:
          type: string
          minLength: 1
        description: Give this or an email.
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - export
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RecipientExport'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/ingest-secret:
    post:
      operationId: api_v1_tenants_ingest_secret_create
      description: Replace the ingest secret, and show the new one only once.
      parameters:
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - ingest-secret
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/IngestSecretRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/IngestSecret'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/members:
    get:
      operationId: api_v1_tenants_members_list
      description: The users who belong to the tenant, each with a role.
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - members
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedMemberList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: api_v1_tenants_members_create
      description: The users who belong to the tenant, each with a role.
      parameters:
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - members
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MemberRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Member'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/members/{id}:
    get:
      operationId: api_v1_tenants_members_retrieve
      description: The users who belong to the tenant, each with a role.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - members
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Member'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      operationId: api_v1_tenants_members_partial_update
      description: The users who belong to the tenant, each with a role.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - members
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedMemberRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Member'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      operationId: api_v1_tenants_members_destroy
      description: The users who belong to the tenant, each with a role.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - members
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/members/{id}/invite:
    post:
      operationId: api_v1_tenants_members_invite_create
      description: Mail a new invitation. The earlier one stops working.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - members
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Member'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/notifications:
    get:
      operationId: api_v1_tenants_notifications_list
      description: List notifications. `data.NAME=VALUE` filters by a top-level field
        of event data.
      parameters:
      - in: query
        name: address
        schema:
          type: string
          minLength: 1
      - in: query
        name: category
        schema:
          type: string
          minLength: 1
      - in: query
        name: channel
        schema:
          enum:
          - email
          - sms
          - push
          - whatsapp
          - webhook
          - chat
          - in_app
          type: string
          minLength: 1
        description: |-
          * `email` - email
          * `sms` - sms
          * `push` - push
          * `whatsapp` - whatsapp
          * `webhook` - webhook
          * `chat` - chat
          * `in_app` - in_app
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: query
        name: recipient
        schema:
          type: string
          minLength: 1
      - in: query
        name: since
        schema:
          type: string
          format: date-time
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      - in: query
        name: source
        schema:
          type: string
          minLength: 1
      - in: query
        name: status
        schema:
          enum:
          - pending
          - sending
          - sent
          - delivered
          - bounced
          - failed
          - skipped
          - cancelled
          type: string
          minLength: 1
        description: |-
          Of a delivery.

          * `pending` - Pending
          * `sending` - Sending
          * `sent` - Sent
          * `delivered` - Delivered
          * `bounced` - Bounced
          * `failed` - Failed
          * `skipped` - Skipped
          * `cancelled` - Cancelled
      - in: query
        name: template
        schema:
          type: string
          minLength: 1
      - in: query
        name: type
        schema:
          type: string
          minLength: 1
      - in: query
        name: until
        schema:
          type: string
          format: date-time
      tags:
      - notifications
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedNotificationList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/notifications/{id}:
    get:
      operationId: api_v1_tenants_notifications_retrieve
      description: Get one notification, with its deliveries.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        description: A UUID string identifying this notification.
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - notifications
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Notification'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/notifications/search:
    get:
      operationId: api_v1_tenants_notifications_search_list
      description: Search messages and their metadata, newest first. The list's filters
        also apply.
      parameters:
      - in: query
        name: address
        schema:
          type: string
          minLength: 1
      - in: query
        name: category
        schema:
          type: string
          minLength: 1
      - in: query
        name: channel
        schema:
          enum:
          - email
          - sms
          - push
          - whatsapp
          - webhook
          - chat
          - in_app
          type: string
          minLength: 1
        description: |-
          * `email` - email
          * `sms` - sms
          * `push` - push
          * `whatsapp` - whatsapp
          * `webhook` - webhook
          * `chat` - chat
          * `in_app` - in_app
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: query
        name: q
        schema:
          type: string
          minLength: 1
          maxLength: 500
        description: Words and "phrases"; all must match.
        required: true
      - in: query
        name: recipient
        schema:
          type: string
          minLength: 1
      - in: query
        name: since
        schema:
          type: string
          format: date-time
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      - in: query
        name: source
        schema:
          type: string
          minLength: 1
      - in: query
        name: status
        schema:
          enum:
          - pending
          - sending
          - sent
          - delivered
          - bounced
          - failed
          - skipped
          - cancelled
          type: string
          minLength: 1
        description: |-
          Of a delivery.

          * `pending` - Pending
          * `sending` - Sending
          * `sent` - Sent
          * `delivered` - Delivered
          * `bounced` - Bounced
          * `failed` - Failed
          * `skipped` - Skipped
          * `cancelled` - Cancelled
      - in: query
        name: template
        schema:
          type: string
          minLength: 1
      - in: query
        name: type
        schema:
          type: string
          minLength: 1
      - in: query
        name: until
        schema:
          type: string
          format: date-time
      tags:
      - notifications
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedNotificationList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/preferences:
    get:
      operationId: api_v1_tenants_preferences_retrieve
      description: The tenant's default preferences. They apply where a recipient
        has made no choice.
      parameters:
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - preferences
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preferences'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      operationId: api_v1_tenants_preferences_partial_update
      description: The tenant's default preferences. They apply where a recipient
        has made no choice.
      parameters:
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - preferences
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedPreferencesRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preferences'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/recipients:
    get:
      operationId: api_v1_tenants_recipients_list
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - in: query
        name: email
        schema:
          type: string
          format: idn-email
          minLength: 1
          maxLength: 254
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: query
        name: phone
        schema:
          type: string
          minLength: 1
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - recipients
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedRecipientList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/recipients/{id}:
    get:
      operationId: api_v1_tenants_recipients_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - recipients
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recipient'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    put:
      operationId: api_v1_tenants_recipients_update
      description: Create the recipient, or replace its fields.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - recipients
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RecipientRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recipient'
          description: ''
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recipient'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      operationId: api_v1_tenants_recipients_partial_update
      description: Change the fields that are given. `data` is merged, and null removes
        one of its keys.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - recipients
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedRecipientRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recipient'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      operationId: api_v1_tenants_recipients_destroy
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - recipients
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/recipients/{id}/devices:
    get:
      operationId: api_v1_tenants_recipients_devices_list
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - recipients
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedDeviceList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: api_v1_tenants_recipients_devices_create
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - recipients
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DeviceRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Device'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/recipients/{id}/devices/{token}:
    delete:
      operationId: api_v1_tenants_recipients_devices_destroy
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      - in: path
        name: token
        schema:
          type: string
          pattern: ^.+$
        required: true
      tags:
      - recipients
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/recipients/{id}/erase:
    post:
      operationId: api_v1_tenants_recipients_erase_create
      description: Erase the recipient and their history. This cannot be undone.
      parameters:
      - in: path
        name: id
        schema:
          type: string
        required: true
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - recipients
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Erased'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/recipients/{id}/export:
    get:
      operationId: api_v1_tenants_recipients_export_retrieve
      description: Export everything that is stored about the recipient.
      parameters:
      - in: path
        name: id
        schema:
          type: string
        required: true
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - recipients
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RecipientExport'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/recipients/{id}/inbox:
    get:
      operationId: api_v1_tenants_recipients_inbox_retrieve
      description: List the items in the inbox, newest first.
      parameters:
      - in: query
        name: archived
        schema:
          type: boolean
          default: false
      - in: query
        name: category
        schema:
          type: string
          minLength: 1
          maxLength: 100
      - in: query
        name: cursor
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
      - in: path
        name: id
        schema:
          type: string
        required: true
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 500
          minimum: 1
          default: 50
      - in: query
        name: read
        schema:
          type: boolean
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - recipients
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Inbox'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/recipients/{id}/inbox/archive:
    post:
      operationId: api_v1_tenants_recipients_inbox_archive_create
      description: Archive items. This also marks them as read.
      parameters:
      - in: path
        name: id
        schema:
          type: string
        required: true
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - recipients
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MarkRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Marked'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/recipients/{id}/inbox/read:
    post:
      operationId: api_v1_tenants_recipients_inbox_read_create
      description: A recipient's inbox. Every response has the number of unread items.
      parameters:
      - in: path
        name: id
        schema:
          type: string
        required: true
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - recipients
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MarkRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Marked'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/recipients/{id}/inbox/unarchive:
    post:
      operationId: api_v1_tenants_recipients_inbox_unarchive_create
      description: A recipient's inbox. Every response has the number of unread items.
      parameters:
      - in: path
        name: id
        schema:
          type: string
        required: true
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - recipients
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MarkRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Marked'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/recipients/{id}/inbox/unread:
    post:
      operationId: api_v1_tenants_recipients_inbox_unread_create
      description: A recipient's inbox. Every response has the number of unread items.
      parameters:
      - in: path
        name: id
        schema:
          type: string
        required: true
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - recipients
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MarkRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Marked'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/recipients/{id}/inbox/unread-count:
    get:
      operationId: api_v1_tenants_recipients_inbox_unread_count_retrieve
      description: A recipient's inbox. Every response has the number of unread items.
      parameters:
      - in: path
        name: id
        schema:
          type: string
        required: true
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - recipients
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UnreadCount'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/recipients/{id}/preferences:
    get:
      operationId: api_v1_tenants_recipients_preferences_retrieve
      description: A recipient's own preferences.
      parameters:
      - in: path
        name: id
        schema:
          type: string
        required: true
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - recipients
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preferences'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      operationId: api_v1_tenants_recipients_preferences_partial_update
      description: A recipient's own preferences.
      parameters:
      - in: path
        name: id
        schema:
          type: string
        required: true
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - recipients
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedPreferencesRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preferences'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/recipients/{id}/token:
    post:
      operationId: api_v1_tenants_recipients_token_create
      description: Create a short-lived token for this recipient's inbox, devices
        and preferences.
      parameters:
      - in: path
        name: id
        schema:
          type: string
        required: true
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - recipients
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RecipientToken'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/resume:
    patch:
      operationId: api_v1_tenants_resume_partial_update
      parameters:
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - resume
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tenant'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/rules:
    get:
      operationId: api_v1_tenants_rules_list
      description: Rules turn events into notifications. DELETE only deactivates a
        rule.
      parameters:
      - in: query
        name: active
        schema:
          type: boolean
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - rules
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedRuleList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: api_v1_tenants_rules_create
      description: Rules turn events into notifications. DELETE only deactivates a
        rule.
      parameters:
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - rules
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RuleRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Rule'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/rules/{key}:
    get:
      operationId: api_v1_tenants_rules_retrieve
      description: Rules turn events into notifications. DELETE only deactivates a
        rule.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - rules
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Rule'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      operationId: api_v1_tenants_rules_partial_update
      description: Rules turn events into notifications. DELETE only deactivates a
        rule.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - rules
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedRuleRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Rule'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      operationId: api_v1_tenants_rules_destroy
      description: Rules turn events into notifications. DELETE only deactivates a
        rule.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - rules
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/send:
    post:
      operationId: api_v1_tenants_send_create
      description: Send one message on one channel, without a rule.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeated request with the same key gets the first response
          again.
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - send
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SendRequest'
        required: true
      security:
      - bearer: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Accepted'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/skipped-recipients:
    get:
      operationId: api_v1_tenants_skipped_recipients_list
      description: People who were named but not notified. `email` and `phone` find
        one-offs.
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - in: query
        name: email
        schema:
          type: string
          format: idn-email
          minLength: 1
          maxLength: 254
      - in: query
        name: event
        schema:
          type: string
          format: uuid
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: query
        name: phone
        schema:
          type: string
          minLength: 1
      - in: query
        name: reason
        schema:
          enum:
          - condition_false
          - condition_error
          - excluded
          - duplicate
          - no_rule
          - other_audience
          - no_personal_step
          - cancelled
          - routing_failed
          type: string
          minLength: 1
        description: |-
          * `condition_false` - The rule's condition does not hold for them.
          * `condition_error` - The rule's condition could not be evaluated for them.
          * `excluded` - The event's `exclude` names them.
          * `duplicate` - Another entry of the audience has the same address.
          * `no_rule` - No rule matched the event.
          * `other_audience` - The rule has its own `to`, which replaces the event's.
          * `no_personal_step` - The rule sends only to webhooks and chats.
          * `cancelled` - The event was cancelled before routing reached them.
          * `routing_failed` - Routing failed before it reached them.
      - in: query
        name: recipient
        schema:
          type: string
          minLength: 1
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      - in: query
        name: topic
        schema:
          type: string
          minLength: 1
      tags:
      - skipped-recipients
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedSkippedRecipientList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/sources:
    get:
      operationId: api_v1_tenants_sources_list
      description: Services, such as GitHub, whose signed webhooks become events.
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - sources
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedSourceList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: api_v1_tenants_sources_create
      description: Services, such as GitHub, whose signed webhooks become events.
      parameters:
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - sources
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SourceRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Source'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/sources/{key}:
    get:
      operationId: api_v1_tenants_sources_retrieve
      description: Services, such as GitHub, whose signed webhooks become events.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - sources
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Source'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      operationId: api_v1_tenants_sources_partial_update
      description: Services, such as GitHub, whose signed webhooks become events.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - sources
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedSourceRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Source'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      operationId: api_v1_tenants_sources_destroy
      description: Services, such as GitHub, whose signed webhooks become events.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - sources
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/stats:
    get:
      operationId: stats
      description: Count the outcomes of the deliveries created in a period of whole
        hours or days.
      parameters:
      - in: query
        name: channel
        schema:
          enum:
          - email
          - sms
          - push
          - whatsapp
          - webhook
          - chat
          - in_app
          type: string
          minLength: 1
        description: |-
          * `email` - email
          * `sms` - sms
          * `push` - push
          * `whatsapp` - whatsapp
          * `webhook` - webhook
          * `chat` - chat
          * `in_app` - in_app
      - in: query
        name: interval
        schema:
          enum:
          - hour
          - day
          type: string
          default: hour
          minLength: 1
        description: |-
          * `hour` - hour
          * `day` - day
      - in: query
        name: since
        schema:
          type: string
          format: date-time
        description: By default, a day before `until`.
      - in: path
        name: slug
        schema:
          type: string
        required: true
      - in: query
        name: until
        schema:
          type: string
          format: date-time
        description: By default, now.
      tags:
      - stats
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Stats'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/suppressions:
    get:
      operationId: api_v1_tenants_suppressions_list
      description: Addresses that the tenant must not send to. DELETE allows sending
        again.
      parameters:
      - in: query
        name: address
        schema:
          type: string
          minLength: 1
          maxLength: 1024
      - in: query
        name: channel
        schema:
          enum:
          - email
          - sms
          - push
          - whatsapp
          - webhook
          - chat
          - in_app
          type: string
          minLength: 1
        description: |-
          * `email` - email
          * `sms` - sms
          * `push` - push
          * `whatsapp` - whatsapp
          * `webhook` - webhook
          * `chat` - chat
          * `in_app` - in_app
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: query
        name: reason
        schema:
          enum:
          - hard_bounce
          - complaint
          - stop
          - marketing_stop
          - dead_token
          - gone
          - manual
          type: string
          minLength: 1
        description: |-
          * `hard_bounce` - Hard Bounce
          * `complaint` - Complaint
          * `stop` - Stop
          * `marketing_stop` - Marketing Stop
          * `dead_token` - Dead Token
          * `gone` - Gone
          * `manual` - Manual
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - suppressions
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedSuppressionList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: api_v1_tenants_suppressions_create
      description: Addresses that the tenant must not send to. DELETE allows sending
        again.
      parameters:
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - suppressions
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SuppressionRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Suppression'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/suppressions/{id}:
    get:
      operationId: api_v1_tenants_suppressions_retrieve
      description: Addresses that the tenant must not send to. DELETE allows sending
        again.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - suppressions
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Suppression'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      operationId: api_v1_tenants_suppressions_partial_update
      description: Addresses that the tenant must not send to. DELETE allows sending
        again.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - suppressions
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedSuppressionRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Suppression'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      operationId: api_v1_tenants_suppressions_destroy
      description: Addresses that the tenant must not send to. DELETE allows sending
        again.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - suppressions
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/suspend:
    patch:
      operationId: api_v1_tenants_suspend_partial_update
      description: Refuse the tenant's calls, and hold its pending deliveries.
      parameters:
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - suspend
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tenant'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/templates:
    get:
      operationId: api_v1_tenants_templates_list
      description: A template holds the content of a message, for each language. It
        keeps its versions.
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - templates
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedTemplateList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: api_v1_tenants_templates_create
      description: A template holds the content of a message, for each language. It
        keeps its versions.
      parameters:
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - templates
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TemplateRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Template'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/templates/{key}:
    get:
      operationId: api_v1_tenants_templates_retrieve
      description: A template holds the content of a message, for each language. It
        keeps its versions.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - templates
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Template'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      operationId: api_v1_tenants_templates_partial_update
      description: A template holds the content of a message, for each language. It
        keeps its versions.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - templates
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedTemplateRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Template'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      operationId: api_v1_tenants_templates_destroy
      description: A template holds the content of a message, for each language. It
        keeps its versions.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - templates
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/templates/{key}/render:
    post:
      operationId: api_v1_tenants_templates_render_create
      description: |-
        Preview the template with the given sample, or else with its own.

        Give `content` to preview an unsaved one.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - templates
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RenderRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Rendered'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/templates/{key}/rollback:
    post:
      operationId: api_v1_tenants_templates_rollback_create
      description: Create a new version with the content of an earlier one.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - templates
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RollbackRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Template'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/templates/{key}/versions:
    get:
      operationId: api_v1_tenants_templates_versions_list
      description: A template holds the content of a message, for each language. It
        keeps its versions.
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - templates
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedTemplateVersionList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/topics:
    get:
      operationId: api_v1_tenants_topics_list
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - topics
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedTopicList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/topics/{key}:
    get:
      operationId: api_v1_tenants_topics_retrieve
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - topics
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Topic'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      operationId: api_v1_tenants_topics_destroy
      description: Delete the topic, unless an event or an import is still using it.
        Its recipients stay.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - topics
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/topics/{key}/recipients:
    get:
      operationId: api_v1_tenants_topics_recipients_list
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - topics
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedRecipientList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: api_v1_tenants_topics_recipients_create
      description: Add recipients, and create the topic if it is new. Inline recipients
        are created too.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - topics
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SubscribersRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TopicChange'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      operationId: api_v1_tenants_topics_recipients_destroy
      description: Remove from the topic the recipients that the body lists in `recipients`.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - topics
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SubscribersRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TopicChange'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/uploads:
    get:
      operationId: api_v1_tenants_uploads_list
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - uploads
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedUploadList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: api_v1_tenants_uploads_create
      description: Upload and check a CSV or xlsx file. Nothing is imported or sent
        until you start it.
      parameters:
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - uploads
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewUploadRequest'
        required: true
      security:
      - bearer: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Upload'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/uploads/{id}:
    get:
      operationId: api_v1_tenants_uploads_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        description: A UUID string identifying this upload.
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - uploads
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Upload'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/uploads/{id}/bad-rows:
    get:
      operationId: api_v1_tenants_uploads_bad_rows_list
      description: List the rows that cannot be used, with their errors, in the order
        of the file.
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        description: A UUID string identifying this upload.
        required: true
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - uploads
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedBadRowList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/uploads/{id}/cancel:
    post:
      operationId: api_v1_tenants_uploads_cancel_create
      description: Stop processing rows, and cancel the deliveries that are still
        pending.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        description: A UUID string identifying this upload.
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - uploads
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Upload'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/uploads/{id}/start:
    post:
      operationId: api_v1_tenants_uploads_start_create
      description: Import or send the checked rows, in the background.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        description: A UUID string identifying this upload.
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - uploads
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/StartUploadRequest'
      security:
      - bearer: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Upload'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/whatsapp-templates:
    get:
      operationId: api_v1_tenants_whatsapp_templates_list
      description: WhatsApp templates, with the state of their approval at each provider.
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - whatsapp-templates
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedWhatsAppTemplateList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: api_v1_tenants_whatsapp_templates_create
      description: WhatsApp templates, with the state of their approval at each provider.
      parameters:
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - whatsapp-templates
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WhatsAppTemplateRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WhatsAppTemplate'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/whatsapp-templates/{key}:
    get:
      operationId: api_v1_tenants_whatsapp_templates_retrieve
      description: WhatsApp templates, with the state of their approval at each provider.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - whatsapp-templates
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WhatsAppTemplate'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      operationId: api_v1_tenants_whatsapp_templates_partial_update
      description: WhatsApp templates, with the state of their approval at each provider.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - whatsapp-templates
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedWhatsAppTemplateRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WhatsAppTemplate'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      operationId: api_v1_tenants_whatsapp_templates_destroy
      description: WhatsApp templates, with the state of their approval at each provider.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/]+$
        required: true
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - whatsapp-templates
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/tenants/{slug}/whatsapp-templates/sync:
    post:
      operationId: api_v1_tenants_whatsapp_templates_sync_create
      description: Import the templates that a config's account already has.
      parameters:
      - in: path
        name: slug
        schema:
          type: string
          pattern: ^[-\w]+$
        required: true
      tags:
      - whatsapp-templates
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WhatsAppSyncRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WhatsAppSync'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /webhooks/{slug}/events:
    get:
      operationId: webhooks_events_list
      description: The events that arrived as signed webhooks.
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 500
          default: 50
      - in: query
        name: since
        schema:
          type: string
          format: date-time
      - in: path
        name: slug
        schema:
          type: string
        required: true
      - in: query
        name: source
        schema:
          type: string
          minLength: 1
      - in: query
        name: status
        schema:
          enum:
          - received
          - routed
          - unmatched
          - cancelled
          - failed
          type: string
          minLength: 1
        description: |-
          * `received` - Received
          * `routed` - Routed
          * `unmatched` - Unmatched
          * `cancelled` - Cancelled
          * `failed` - Failed
      - in: query
        name: type
        schema:
          type: string
          minLength: 1
      - in: query
        name: until
        schema:
          type: string
          format: date-time
      tags:
      - webhooks
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedStoredEventList'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /webhooks/{slug}/ingest:
    post:
      operationId: webhooks_ingest_create
      description: Accept any JSON body, signed with the tenant's ingest secret, as
        an event's data.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeated request with the same key gets the first response
          again.
      - in: header
        name: X-Event-Source
        schema:
          type: string
        description: The event's source.
      - in: header
        name: X-Event-Type
        schema:
          type: string
        description: The event's type; `webhook` if absent.
      - in: header
        name: X-Webhook-Signature
        schema:
          type: string
        description: Hex HMAC-SHA256 of the raw body.
        required: true
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - webhooks
      requestBody:
        content:
          application/json:
            schema: {}
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Accepted'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /webhooks/{slug}/ingest/{key}:
    post:
      operationId: webhooks_source_ingest
      description: Accept a webhook that this source signed. A redelivery gets the
        first response again.
      parameters:
      - in: path
        name: key
        schema:
          type: string
        required: true
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - webhooks
      requestBody:
        content:
          application/json:
            schema: {}
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Accepted'
          description: ''
        default:
          description: A problem document (RFC 9457).
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
components:
  schemas:
    Accepted:
      type: object
      properties:
        id:
          type: string
          format: uuid
      required:
      - id
    AcceptedBatch:
      type: object
      properties:
        events:
          type: array
          items:
            $ref: '#/components/schemas/Accepted'
      required:
      - events
    AddressRequest:
      type: object
      properties:
        email:
          type: string
          format: idn-email
          minLength: 1
          maxLength: 254
      required:
      - email
    ApiKey:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
          maxLength: 200
        scope:
          allOf:
          - $ref: '#/components/schemas/ScopeEnum'
          description: |-
            Send, the default: only sends and cancels events. Backend: also creates recipient tokens, which read inboxes. Read: only reads. Manage: an owner's rights.

            * `send` - Send
            * `backend` - Backend
            * `read` - Read
            * `manage` - Manage
        prefix:
          type: string
          readOnly: true
        key:
          type: string
          readOnly: true
          nullable: true
          description: Shown only on creation.
        created_at:
          type: string
          format: date-time
          readOnly: true
        revoked_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
      required:
      - created_at
      - id
      - key
      - name
      - prefix
      - revoked_at
      - scope
    ApiKeyRequest:
      type: object
      properties:
        name:
          type: string
          maxLength: 200
        scope:
          allOf:
          - $ref: '#/components/schemas/ScopeEnum'
          description: |-
            Send, the default: only sends and cancels events. Backend: also creates recipient tokens, which read inboxes. Read: only reads. Manage: an owner's rights.

            * `send` - Send
            * `backend` - Backend
            * `read` - Read
            * `manage` - Manage
    AttachmentRequest:
      type: object
      properties:
        filename:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\u0000-\u001f\u007f]+$
        content_type:
          type: string
          minLength: 1
          default: application/octet-stream
          maxLength: 255
          pattern: ^[\w.+-]+/[\w.+-]+(; ?[ -~]+)?$
        content:
          type: string
          format: byte
        content_id:
          type: string
          minLength: 1
          description: Makes it an inline image, which the HTML shows by src="cid:…".
          maxLength: 255
          pattern: ^[!#-&*-;=?-~]+$
      required:
      - content
      - filename
    Attempt:
      type: object
      properties:
        number:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        config:
          type: string
          maxLength: 100
        provider:
          type: string
          maxLength: 50
        outcome:
          type: string
          maxLength: 20
        detail:
          type: string
        request:
          type: string
          readOnly: true
        reply:
          type: string
        started_at:
          type: string
          format: date-time
        seconds:
          type: number
          format: double
      required:
      - config
      - detail
      - number
      - outcome
      - provider
      - reply
      - request
      - seconds
      - started_at
    Backlog:
      type: object
      properties:
        count:
          type: integer
          description: Pending deliveries that are due.
        is_more:
          type: boolean
          description: Counting stops at 10,000.
        oldest_seconds:
          type: number
          format: double
          nullable: true
      required:
      - count
      - is_more
      - oldest_seconds
    BadRow:
      type: object
      properties:
        row:
          type: integer
          description: As the spreadsheet shows it.
        errors:
          type: array
          items:
            $ref: '#/components/schemas/FieldError'
      required:
      - errors
      - row
    BatchRequest:
      type: object
      properties:
        events:
          type: array
          items:
            $ref: '#/components/schemas/EventRequest'
      required:
      - events
    BlankEnum:
      enum:
      - ''
    Branding:
      type: object
      properties:
        logo_url:
          type: string
          maxLength: 2000
          pattern: ^https?://\S+$
        color:
          type: string
          pattern: ^#([0-9A-Fa-f]{3}){1,2}$
        footer:
          type: string
          maxLength: 2000
    BrandingRequest:
      type: object
      properties:
        logo_url:
          type: string
          minLength: 1
          maxLength: 2000
          pattern: ^https?://\S+$
        color:
          type: string
          minLength: 1
          pattern: ^#([0-9A-Fa-f]{3}){1,2}$
        footer:
          type: string
          minLength: 1
          maxLength: 2000
    BulkReplayRequest:
      type: object
      properties:
        current_template:
          type: boolean
          description: Render with the template's current version, not the original
            one.
        event:
          type: string
          format: uuid
        upload:
          type: string
          format: uuid
        recipient:
          type: string
          minLength: 1
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        status:
          $ref: '#/components/schemas/DeliveryStatus'
        reason:
          type: string
          minLength: 1
          description: The reason that a delivery shows.
        config:
          type: string
          minLength: 1
        since:
          type: string
          format: date-time
        until:
          type: string
          format: date-time
        dry_run:
          type: boolean
          description: Count, and change nothing.
    BulkRequest:
      type: object
      properties:
        event:
          type: string
          format: uuid
        upload:
          type: string
          format: uuid
        recipient:
          type: string
          minLength: 1
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        status:
          $ref: '#/components/schemas/DeliveryStatus'
        reason:
          type: string
          minLength: 1
          description: The reason that a delivery shows.
        config:
          type: string
          minLength: 1
        since:
          type: string
          format: date-time
        until:
          type: string
          format: date-time
        dry_run:
          type: boolean
          description: Count, and change nothing.
    Cancelled:
      type: object
      properties:
        cancelled:
          type: integer
        too_late:
          type: integer
        dry_run:
          type: boolean
      required:
      - cancelled
      - too_late
    CategoryEnum:
      enum:
      - utility
      - marketing
      - authentication
      type: string
      description: |-
        * `utility` - Utility
        * `marketing` - Marketing
        * `authentication` - Authentication
    ChannelConfig:
      type: object
      properties:
        key:
          type: string
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        provider:
          type: string
          maxLength: 50
        settings:
          type: object
          additionalProperties: {}
          description: The provider's settings. Secrets are never shown. A PATCH changes
            only the settings that it names; null removes one.
        source:
          type: string
          description: Only events of this source.
          maxLength: 200
        app:
          type: string
          description: Only messages for this app.
          maxLength: 100
        rank:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: The lowest rank is used first.
        active:
          type: boolean
        paused:
          type: boolean
          readOnly: true
        max_in_flight:
          type: integer
          maximum: 10000
          minimum: 1
        rate_limit:
          allOf:
          - $ref: '#/components/schemas/RateLimit'
          nullable: true
        retry:
          allOf:
          - $ref: '#/components/schemas/Retry'
          description: A PATCH changes only the values that it names; null restores
            one's default.
        status_events:
          type: array
          items:
            $ref: '#/components/schemas/StatusEventsEnum'
          maxItems: 4
        callback_url:
          type: string
          readOnly: true
        problem:
          type: string
          readOnly: true
        problem_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
        created_at:
          type: string
          format: date-time
          readOnly: true
        updated_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - active
      - app
      - callback_url
      - channel
      - created_at
      - key
      - max_in_flight
      - paused
      - problem
      - problem_at
      - provider
      - rank
      - rate_limit
      - retry
      - settings
      - source
      - status_events
      - updated_at
    ChannelConfigRequest:
      type: object
      properties:
        key:
          type: string
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        provider:
          type: string
          minLength: 1
          maxLength: 50
        settings:
          type: object
          additionalProperties: {}
          description: The provider's settings. Secrets are never shown. A PATCH changes
            only the settings that it names; null removes one.
        source:
          type: string
          description: Only events of this source.
          maxLength: 200
        app:
          type: string
          description: Only messages for this app.
          maxLength: 100
        rank:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: The lowest rank is used first.
        active:
          type: boolean
        max_in_flight:
          type: integer
          maximum: 10000
          minimum: 1
        rate_limit:
          allOf:
          - $ref: '#/components/schemas/RateLimitRequest'
          nullable: true
        retry:
          allOf:
          - $ref: '#/components/schemas/RetryRequest'
          description: A PATCH changes only the values that it names; null restores
            one's default.
        status_events:
          type: array
          items:
            $ref: '#/components/schemas/StatusEventsEnum'
          maxItems: 4
      required:
      - channel
      - key
      - provider
    ChannelEnum:
      enum:
      - email
      - sms
      - push
      - whatsapp
      - webhook
      - chat
      - in_app
      type: string
      description: |-
        * `email` - email
        * `sms` - sms
        * `push` - push
        * `whatsapp` - whatsapp
        * `webhook` - webhook
        * `chat` - chat
        * `in_app` - in_app
    ContentRequest:
      type: object
      properties:
        subject:
          type: string
        text:
          type: string
        html:
          type: string
        url:
          type: string
        data:
          type: object
          additionalProperties:
            type: string
    Counts:
      type: object
      properties:
        statuses:
          type: object
          additionalProperties:
            type: integer
          readOnly: true
        failure_rate:
          type: number
          format: double
          nullable: true
          description: (failed + bounced) / (failed + bounced + sent + delivered)
      required:
      - failure_rate
      - statuses
    DailyCaps:
      type: object
      properties:
        email:
          type: integer
          maximum: 1000000000
          minimum: 0
        sms:
          type: integer
          maximum: 1000000000
          minimum: 0
        push:
          type: integer
          maximum: 1000000000
          minimum: 0
        whatsapp:
          type: integer
          maximum: 1000000000
          minimum: 0
        webhook:
          type: integer
          maximum: 1000000000
          minimum: 0
        chat:
          type: integer
          maximum: 1000000000
          minimum: 0
        in_app:
          type: integer
          maximum: 1000000000
          minimum: 0
    DailyCapsRequest:
      type: object
      properties:
        email:
          type: integer
          maximum: 1000000000
          minimum: 0
        sms:
          type: integer
          maximum: 1000000000
          minimum: 0
        push:
          type: integer
          maximum: 1000000000
          minimum: 0
        whatsapp:
          type: integer
          maximum: 1000000000
          minimum: 0
        webhook:
          type: integer
          maximum: 1000000000
          minimum: 0
        chat:
          type: integer
          maximum: 1000000000
          minimum: 0
        in_app:
          type: integer
          maximum: 1000000000
          minimum: 0
    Decision:
      type: object
      properties:
        rule:
          type: string
        matched:
          type: boolean
        reason:
          type: string
        detail:
          type: string
      required:
      - detail
      - matched
      - reason
      - rule
    Delivery:
      type: object
      properties:
        id:
          type: string
          format: uuid
        event:
          type: string
          format: uuid
        notification:
          type: string
          format: uuid
        recipient:
          type: string
          nullable: true
          maxLength: 200
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        address:
          type: string
          maxLength: 1024
        config:
          type: string
          maxLength: 100
        priority:
          $ref: '#/components/schemas/PriorityEnum'
        status:
          $ref: '#/components/schemas/DeliveryStatus'
        reason:
          type: string
          maxLength: 50
        detail:
          type: string
        attempt_count:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        provider_id:
          type: string
          nullable: true
          maxLength: 300
        due_at:
          type: string
          format: date-time
        expires_at:
          type: string
          format: date-time
          nullable: true
        created_at:
          type: string
          format: date-time
        ended_at:
          type: string
          format: date-time
          nullable: true
      required:
      - address
      - attempt_count
      - channel
      - config
      - created_at
      - detail
      - due_at
      - ended_at
      - event
      - expires_at
      - id
      - notification
      - priority
      - provider_id
      - reason
      - recipient
      - status
    DeliveryDetail:
      type: object
      properties:
        id:
          type: string
          format: uuid
        event:
          type: string
          format: uuid
        notification:
          type: string
          format: uuid
        recipient:
          type: string
          nullable: true
          maxLength: 200
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        address:
          type: string
          maxLength: 1024
        config:
          type: string
          maxLength: 100
        priority:
          $ref: '#/components/schemas/PriorityEnum'
        status:
          $ref: '#/components/schemas/DeliveryStatus'
        reason:
          type: string
          maxLength: 50
        detail:
          type: string
        attempt_count:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        provider_id:
          type: string
          nullable: true
          maxLength: 300
        due_at:
          type: string
          format: date-time
        expires_at:
          type: string
          format: date-time
          nullable: true
        created_at:
          type: string
          format: date-time
        ended_at:
          type: string
          format: date-time
          nullable: true
        step:
          type: object
          additionalProperties: {}
        content:
          type: object
          nullable: true
          additionalProperties: true
          readOnly: true
        attempts:
          type: array
          items:
            $ref: '#/components/schemas/Attempt'
        receipts:
          type: array
          items:
            $ref: '#/components/schemas/Receipt'
      required:
      - address
      - attempt_count
      - attempts
      - channel
      - config
      - content
      - created_at
      - detail
      - due_at
      - ended_at
      - event
      - expires_at
      - id
      - notification
      - priority
      - provider_id
      - reason
      - receipts
      - recipient
      - status
      - step
    DeliveryStatus:
      enum:
      - pending
      - sending
      - sent
      - delivered
      - bounced
      - failed
      - skipped
      - cancelled
      type: string
      description: |-
        * `pending` - Pending
        * `sending` - Sending
        * `sent` - Sent
        * `delivered` - Delivered
        * `bounced` - Bounced
        * `failed` - Failed
        * `skipped` - Skipped
        * `cancelled` - Cancelled
    Device:
      type: object
      properties:
        token:
          type: string
          maxLength: 1024
          pattern: ^[!-~]+$
        platform:
          oneOf:
          - $ref: '#/components/schemas/PlatformEnum'
          - $ref: '#/components/schemas/BlankEnum'
        app:
          type: string
          maxLength: 100
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - app
      - created_at
      - platform
      - token
    DeviceRequest:
      type: object
      properties:
        token:
          type: string
          minLength: 1
          maxLength: 1024
          pattern: ^[!-~]+$
        platform:
          oneOf:
          - $ref: '#/components/schemas/PlatformEnum'
          - $ref: '#/components/schemas/BlankEnum'
        app:
          type: string
          maxLength: 100
      required:
      - token
    Digest:
      type: object
      properties:
        window:
          type: integer
          maximum: 316224000
          minimum: 1
          description: In seconds.
        at:
          type: string
        key:
          type: string
          description: Liquid, such as {{ data.project }}. Each value gets a digest
            of its own.
          maxLength: 1000
        max_events:
          type: integer
          maximum: 1000
          minimum: 1
    DigestRequest:
      type: object
      properties:
        window:
          type: integer
          maximum: 316224000
          minimum: 1
          description: In seconds.
        at:
          type: string
          minLength: 1
        key:
          type: string
          description: Liquid, such as {{ data.project }}. Each value gets a digest
            of its own.
          maxLength: 1000
        max_events:
          type: integer
          maximum: 1000
          minimum: 1
    EmailOrPhoneRequest:
      type: object
      properties:
        email:
          type: string
          format: idn-email
          minLength: 1
          description: Give this or a phone.
          maxLength: 254
        phone:
          type: string
          minLength: 1
          description: Give this or an email.
    EntranceEnum:
      enum:
      - event
      - send
      - ingest
      - status
      type: string
      description: |-
        * `event` - Event
        * `send` - Send
        * `ingest` - Ingest
        * `status` - Status
    Erased:
      type: object
      properties:
        notifications:
          type: integer
          description: How many were deleted, with deliveries.
        cancelled:
          type: integer
          description: How many pending deliveries were cancelled.
        events_erased:
          type: integer
        events_waiting:
          type: integer
          description: To be erased when no delivery is pending.
        suppressions_kept:
          type: integer
        rules:
          type: array
          items:
            type: string
          description: Rules that still have the recipient in `to`.
        other_recipients:
          type: array
          items:
            type: string
          description: 'For an address that no recipient has now: the recipients who
            had it or were sent to at it. Their data is not covered.'
      required:
      - cancelled
      - events_erased
      - events_waiting
      - notifications
      - other_recipients
      - rules
      - suppressions_kept
    EventDetail:
      type: object
      properties:
        id:
          type: string
          format: uuid
        type:
          type: string
          maxLength: 200
        source:
          type: string
          maxLength: 200
        entrance:
          $ref: '#/components/schemas/EntranceEnum'
        status:
          $ref: '#/components/schemas/EventStatus'
        reason:
          type: string
          maxLength: 50
        rules:
          type: array
          items:
            type: string
          readOnly: true
          description: The keys of the rules that matched.
        priority:
          $ref: '#/components/schemas/PriorityEnum'
        send_at:
          type: string
          format: date-time
          nullable: true
        sensitive:
          type: boolean
        created_at:
          type: string
          format: date-time
        data:
          readOnly: true
        decisions:
          type: array
          items:
            $ref: '#/components/schemas/Decision'
        deliveries:
          type: array
          items:
            $ref: '#/components/schemas/Delivery'
          readOnly: true
          description: The first 500.
        more_to_come:
          type: boolean
          readOnly: true
          description: Whether more deliveries will follow, from a large audience
            or from a digest.
      required:
      - created_at
      - data
      - decisions
      - deliveries
      - entrance
      - id
      - more_to_come
      - priority
      - reason
      - rules
      - send_at
      - sensitive
      - source
      - status
      - type
    EventRequest:
      type: object
      properties:
        type:
          type: string
          minLength: 1
          maxLength: 200
        source:
          type: string
          maxLength: 200
        data:
          type: object
          additionalProperties: true
        to:
          type: array
          items:
            anyOf:
            - type: string
            - $ref: '#/components/schemas/InlineRecipientRequest'
            - $ref: '#/components/schemas/TopicEntryRequest'
            - $ref: '#/components/schemas/MembersEntryRequest'
        exclude:
          type: array
          items:
            type: string
        priority:
          allOf:
          - $ref: '#/components/schemas/PriorityEnum'
          nullable: true
        send_at:
          type: string
          format: date-time
          nullable: true
        ttl:
          type: integer
          maximum: 316224000
          minimum: 1
          nullable: true
          description: In seconds.
        sensitive:
          type: boolean
        required:
          type: boolean
        attachments:
          type: array
          items:
            $ref: '#/components/schemas/AttachmentRequest'
          maxItems: 100
      required:
      - type
    EventStatus:
      enum:
      - received
      - routed
      - unmatched
      - cancelled
      - failed
      type: string
      description: |-
        * `received` - Received
        * `routed` - Routed
        * `unmatched` - Unmatched
        * `cancelled` - Cancelled
        * `failed` - Failed
    FieldError:
      type: object
      properties:
        field:
          type: string
        message:
          type: string
      required:
      - field
      - message
    Forecast:
      type: object
      properties:
        rule:
          type: string
        recipient:
          type: string
          nullable: true
        channel:
          type: string
        address:
          type: string
        config:
          type: string
        due_at:
          type: string
          format: date-time
        status:
          type: string
          description: '`pending` if it would be sent, or its last status.'
        reason:
          type: string
        detail:
          type: string
        content:
          type: object
          additionalProperties: {}
          nullable: true
      required:
      - address
      - channel
      - config
      - content
      - detail
      - due_at
      - reason
      - recipient
      - rule
      - status
    HiddenRowsEnum:
      enum:
      - skip
      - include
      type: string
      description: |-
        * `skip` - skip
        * `include` - include
    Inbox:
      type: object
      properties:
        unread_count:
          type: integer
        results:
          type: array
          items:
            $ref: '#/components/schemas/InboxItem'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
      - unread_count
    InboxItem:
      type: object
      properties:
        id:
          type: string
          format: uuid
        event:
          type: string
          format: uuid
        type:
          type: string
        source:
          type: string
        category:
          type: string
        subject:
          type: string
        text:
          type: string
        url:
          type: string
        read:
          type: boolean
        read_at:
          type: string
          format: date-time
          nullable: true
        archived:
          type: boolean
        created_at:
          type: string
          format: date-time
          description: When it reached the inbox.
      required:
      - archived
      - category
      - created_at
      - event
      - id
      - read
      - read_at
      - source
      - subject
      - text
      - type
      - url
    IngestSecret:
      type: object
      properties:
        ingest_secret:
          type: string
          readOnly: true
        previous_secret_until:
          type: string
          format: date-time
          readOnly: true
          nullable: true
      required:
      - ingest_secret
      - previous_secret_until
    IngestSecretRequest:
      type: object
      properties:
        overlap:
          type: integer
          maximum: 2592000
          minimum: 0
          writeOnly: true
          description: How much longer the previous secret is accepted. When the secret
            changes, the default is a day. 0 ends it now. In seconds.
    InlineRecipientRequest:
      type: object
      properties:
        email:
          nullable: true
          oneOf:
          - type: string
            format: idn-email
            maxLength: 254
          - type: string
            maxLength: 0
        phone:
          type: string
          nullable: true
        name:
          type: string
          nullable: true
          maxLength: 200
        locale:
          nullable: true
          oneOf:
          - type: string
            maxLength: 35
            pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
          - type: string
            maxLength: 0
        timezone:
          type: string
          nullable: true
        data:
          nullable: true
        quiet_hours:
          allOf:
          - $ref: '#/components/schemas/QuietHoursRequest'
          nullable: true
        id:
          type: string
    LocaleContent:
      type: object
      properties:
        subject:
          type: string
        text:
          type: string
        html:
          type: string
        url:
          type: string
        email:
          $ref: '#/components/schemas/TemplateParts'
        sms:
          $ref: '#/components/schemas/TemplateParts'
        push:
          $ref: '#/components/schemas/PushParts'
        whatsapp:
          $ref: '#/components/schemas/TemplateParts'
        chat:
          $ref: '#/components/schemas/TemplateParts'
        in_app:
          $ref: '#/components/schemas/TemplateParts'
    LocaleContentRequest:
      type: object
      properties:
        subject:
          type: string
        text:
          type: string
        html:
          type: string
        url:
          type: string
        email:
          $ref: '#/components/schemas/TemplatePartsRequest'
        sms:
          $ref: '#/components/schemas/TemplatePartsRequest'
        push:
          $ref: '#/components/schemas/PushPartsRequest'
        whatsapp:
          $ref: '#/components/schemas/TemplatePartsRequest'
        chat:
          $ref: '#/components/schemas/TemplatePartsRequest'
        in_app:
          $ref: '#/components/schemas/TemplatePartsRequest'
    LoginRequest:
      type: object
      properties:
        email:
          type: string
          format: idn-email
          minLength: 1
          maxLength: 254
        password:
          type: string
          writeOnly: true
          minLength: 1
          maxLength: 1000
      required:
      - email
      - password
    MarkRequest:
      type: object
      properties:
        ids:
          type: array
          items:
            type: string
            format: uuid
          maxItems: 500
        all:
          type: boolean
          default: false
    Marked:
      type: object
      properties:
        unread_count:
          type: integer
        changed:
          type: integer
      required:
      - changed
      - unread_count
    Member:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        email:
          type: string
          format: idn-email
          maxLength: 254
        name:
          type: string
          readOnly: true
          description: Empty until they accept.
        role:
          $ref: '#/components/schemas/RoleEnum'
        recipient:
          type: string
          readOnly: true
        accepted:
          type: boolean
          readOnly: true
        invitation_sent:
          type: boolean
          readOnly: true
          nullable: true
          description: When inviting, whether the mail server accepted the invitation.
        invitation_link:
          type: string
          readOnly: true
          nullable: true
          description: When inviting on an install that has no mail server, the link
            to pass on.
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - accepted
      - created_at
      - email
      - id
      - invitation_link
      - invitation_sent
      - name
      - recipient
      - role
    MemberRequest:
      type: object
      properties:
        email:
          type: string
          format: idn-email
          minLength: 1
          maxLength: 254
        role:
          $ref: '#/components/schemas/RoleEnum'
      required:
      - email
    MembersEntryRequest:
      type: object
      properties:
        members:
          $ref: '#/components/schemas/MembersEnum'
      required:
      - members
    MembersEnum:
      enum:
      - true
      type: boolean
      description: '* `True` - True'
    NewPasswordRequest:
      type: object
      properties:
        token:
          type: string
          writeOnly: true
          minLength: 1
          description: The last part of the mailed link.
          maxLength: 1000
        password:
          type: string
          writeOnly: true
          minLength: 1
          maxLength: 1000
      required:
      - password
      - token
    NewTenant:
      type: object
      description: A tenant with its first key and its ingest secret, which are shown
        only once.
      properties:
        slug:
          type: string
          maxLength: 63
          pattern: ^[a-z0-9][a-z0-9_-]*$
        name:
          type: string
          maxLength: 200
        locale:
          type: string
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        timezone:
          type: string
        phone_region:
          type: string
          description: The country of phone numbers written without one.
          maxLength: 2
        branding:
          $ref: '#/components/schemas/Branding'
        test_mode:
          type: boolean
          description: Capture messages; send nothing.
        test_allow:
          type: array
          items:
            type: string
            maxLength: 320
          maxItems: 1000
        allowed_origins:
          type: array
          items:
            type: string
            maxLength: 300
          maxItems: 100
        retention_days:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          nullable: true
          description: 'Finished events and messages are deleted after this many days.
            Empty: never.'
        suspended:
          type: boolean
          readOnly: true
        created_at:
          type: string
          format: date-time
          readOnly: true
        rate_limit:
          allOf:
          - $ref: '#/components/schemas/RateLimit'
          nullable: true
          description: The maximum number of API requests in a period. Only operators
            set it.
        daily_caps:
          allOf:
          - $ref: '#/components/schemas/DailyCaps'
          description: Maximum messages a day on each channel. The last 10% is kept
            for urgent ones.
        api_key:
          type: string
          readOnly: true
        ingest_secret:
          type: string
          readOnly: true
      required:
      - allowed_origins
      - api_key
      - branding
      - created_at
      - daily_caps
      - ingest_secret
      - locale
      - name
      - phone_region
      - rate_limit
      - retention_days
      - slug
      - suspended
      - test_allow
      - test_mode
      - timezone
    NewUploadRequest:
      type: object
      properties:
        channel:
          $ref: '#/components/schemas/PersonalChannel'
        template:
          type: string
          nullable: true
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        config:
          nullable: true
          oneOf:
          - type: string
            maxLength: 100
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
          - type: string
            maxLength: 0
        app:
          type: string
          maxLength: 100
        whatsapp_template:
          type: string
          nullable: true
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        file:
          type: string
          format: binary
          description: CSV, gzipped CSV or xlsx.
        kind:
          $ref: '#/components/schemas/UploadKind'
        topic:
          type: string
          minLength: 1
          description: An import adds everyone to this topic.
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        parameters:
          description: Those of the WhatsApp template, as JSON.
        category:
          type: string
          minLength: 1
          description: The category that recipients may have opted out of.
          maxLength: 100
        from:
          type: string
          minLength: 1
          maxLength: 500
        reply_to:
          type: string
          minLength: 1
          maxLength: 500
        send_at:
          type: string
          format: date-time
        ttl:
          type: integer
          maximum: 316224000
          minimum: 1
          description: In seconds.
        encoding:
          type: string
          minLength: 1
          description: For a CSV file that is not Unicode, such as windows-1252 or
            windows-1256.
          maxLength: 100
        sheet:
          type: string
          minLength: 1
          description: For a workbook in which several sheets list people.
          maxLength: 100
        hidden_rows:
          allOf:
          - $ref: '#/components/schemas/HiddenRowsEnum'
          description: |-
            For a sheet in which rows are hidden or filtered out.

            * `skip` - skip
            * `include` - include
        id_column:
          type: string
          minLength: 1
          description: The column of recipients' ids, if it is not called id.
          maxLength: 100
        email_column:
          type: string
          minLength: 1
          description: The column of email addresses, if it is not clear.
          maxLength: 100
        phone_column:
          type: string
          minLength: 1
          description: The column of phone numbers, if it is not clear.
          maxLength: 100
        phone_region:
          type: string
          minLength: 1
          description: The country of national numbers, such as SA. The tenant's by
            default.
          maxLength: 100
        phone_format:
          allOf:
          - $ref: '#/components/schemas/PhoneFormatEnum'
          description: |-
            Whether numbers that have no + or leading 0 begin with their country code.

            * `international` - international
            * `national` - national
      required:
      - file
      - kind
    Notification:
      type: object
      properties:
        id:
          type: string
          format: uuid
        event:
          type: string
          format: uuid
        type:
          type: string
        source:
          type: string
        rule:
          type: string
        recipient:
          type: string
          nullable: true
        category:
          type: string
        title:
          type: string
        metadata:
          $ref: '#/components/schemas/NotificationMetadata'
        deliveries:
          type: array
          items:
            $ref: '#/components/schemas/NotificationDelivery'
        read_at:
          type: string
          format: date-time
          nullable: true
        created_at:
          type: string
          format: date-time
      required:
      - category
      - created_at
      - deliveries
      - event
      - id
      - metadata
      - read_at
      - recipient
      - rule
      - source
      - title
      - type
    NotificationDelivery:
      type: object
      properties:
        id:
          type: string
          format: uuid
          nullable: true
          readOnly: true
          description: Null while it waits to join a digest.
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        address:
          type: string
        status:
          $ref: '#/components/schemas/DeliveryStatus'
        reason:
          type: string
      required:
      - address
      - channel
      - id
      - reason
      - status
    NotificationMetadata:
      type: object
      properties:
        addresses:
          type: array
          items:
            type: string
        title:
          type: string
        templates:
          type: array
          items:
            type: string
        source:
          type: string
        data:
          type: object
          additionalProperties: {}
          description: The event's top-level scalars.
      required:
      - addresses
      - data
      - source
      - templates
      - title
    NullEnum:
      enum:
      - null
    PaginatedApiKeyList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/ApiKey'
        next:
          type: string
          nullable: true
    PaginatedBadRowList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/BadRow'
        next:
          type: string
          nullable: true
    PaginatedChannelConfigList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/ChannelConfig'
        next:
          type: string
          nullable: true
    PaginatedDeliveryList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Delivery'
        next:
          type: string
          nullable: true
    PaginatedDeviceList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Device'
        next:
          type: string
          nullable: true
    PaginatedMemberList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Member'
        next:
          type: string
          nullable: true
    PaginatedNotificationList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Notification'
        next:
          type: string
          nullable: true
    PaginatedRecipientList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Recipient'
        next:
          type: string
          nullable: true
    PaginatedRuleList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Rule'
        next:
          type: string
          nullable: true
    PaginatedSharedChannelConfigList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/SharedChannelConfig'
        next:
          type: string
          nullable: true
    PaginatedSharedTemplateList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/SharedTemplate'
        next:
          type: string
          nullable: true
    PaginatedSharedWhatsAppTemplateList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/SharedWhatsAppTemplate'
        next:
          type: string
          nullable: true
    PaginatedSkippedRecipientList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/SkippedRecipient'
        next:
          type: string
          nullable: true
    PaginatedSourceList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Source'
        next:
          type: string
          nullable: true
    PaginatedStoredEventList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/StoredEvent'
        next:
          type: string
          nullable: true
    PaginatedSuppressionList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Suppression'
        next:
          type: string
          nullable: true
    PaginatedTemplateList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Template'
        next:
          type: string
          nullable: true
    PaginatedTemplateVersionList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/TemplateVersion'
        next:
          type: string
          nullable: true
    PaginatedTenantList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Tenant'
        next:
          type: string
          nullable: true
    PaginatedTopicList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Topic'
        next:
          type: string
          nullable: true
    PaginatedUploadList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Upload'
        next:
          type: string
          nullable: true
    PaginatedWhatsAppTemplateList:
      type: object
      required:
      - results
      - next
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/WhatsAppTemplate'
        next:
          type: string
          nullable: true
    PatchedApiKeyRequest:
      type: object
      properties:
        name:
          type: string
          maxLength: 200
        scope:
          allOf:
          - $ref: '#/components/schemas/ScopeEnum'
          description: |-
            Send, the default: only sends and cancels events. Backend: also creates recipient tokens, which read inboxes. Read: only reads. Manage: an owner's rights.

            * `send` - Send
            * `backend` - Backend
            * `read` - Read
            * `manage` - Manage
    PatchedChannelConfigRequest:
      type: object
      properties:
        key:
          type: string
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        provider:
          type: string
          minLength: 1
          maxLength: 50
        settings:
          type: object
          additionalProperties: {}
          description: The provider's settings. Secrets are never shown. A PATCH changes
            only the settings that it names; null removes one.
        source:
          type: string
          description: Only events of this source.
          maxLength: 200
        app:
          type: string
          description: Only messages for this app.
          maxLength: 100
        rank:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: The lowest rank is used first.
        active:
          type: boolean
        max_in_flight:
          type: integer
          maximum: 10000
          minimum: 1
        rate_limit:
          allOf:
          - $ref: '#/components/schemas/RateLimitRequest'
          nullable: true
        retry:
          allOf:
          - $ref: '#/components/schemas/RetryRequest'
          description: A PATCH changes only the values that it names; null restores
            one's default.
        status_events:
          type: array
          items:
            $ref: '#/components/schemas/StatusEventsEnum'
          maxItems: 4
    PatchedMemberRequest:
      type: object
      properties:
        email:
          type: string
          format: idn-email
          minLength: 1
          maxLength: 254
        role:
          $ref: '#/components/schemas/RoleEnum'
    PatchedPreferencesRequest:
      type: object
      description: A change of preferences. What it leaves out stays as it is.
      properties:
        channels:
          type: object
          additionalProperties:
            type: boolean
            nullable: true
          nullable: true
        categories:
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              type: boolean
              nullable: true
            nullable: true
          nullable: true
        rules:
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              type: boolean
              nullable: true
            nullable: true
          nullable: true
    PatchedRecipientRequest:
      type: object
      properties:
        id:
          type: string
        email:
          nullable: true
          oneOf:
          - type: string
            format: idn-email
            maxLength: 254
          - type: string
            maxLength: 0
        phone:
          type: string
          nullable: true
        name:
          type: string
          nullable: true
          maxLength: 200
        locale:
          nullable: true
          oneOf:
          - type: string
            maxLength: 35
            pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
          - type: string
            maxLength: 0
        timezone:
          type: string
          nullable: true
        data:
          nullable: true
        quiet_hours:
          allOf:
          - $ref: '#/components/schemas/QuietHoursRequest'
          nullable: true
    PatchedRuleRequest:
      type: object
      properties:
        key:
          type: string
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        event_type:
          type: string
          description: 'A type, or a pattern such as order.*. Empty: all.'
          maxLength: 200
        source:
          type: string
          description: Empty matches every source.
          maxLength: 200
        condition:
          type: string
          description: Liquid, such as data.total > 100.
        to:
          type: array
          items:
            oneOf:
            - type: string
            - type: object
              additionalProperties: true
        category:
          type: string
          maxLength: 100
        required:
          type: boolean
          description: Send despite preferences, unsubscribes and complaints.
        priority:
          allOf:
          - $ref: '#/components/schemas/PriorityEnum'
          nullable: true
        ttl:
          type: integer
          maximum: 316224000
          minimum: 1
          nullable: true
          description: In seconds.
        active:
          type: boolean
        steps:
          type: array
          items:
            $ref: '#/components/schemas/StepRequest'
    PatchedSharedChannelConfigRequest:
      type: object
      properties:
        key:
          type: string
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        provider:
          type: string
          minLength: 1
          maxLength: 50
        settings:
          type: object
          additionalProperties: {}
          description: The provider's settings. Secrets are never shown. A PATCH changes
            only the settings that it names; null removes one.
        source:
          type: string
          description: Only events of this source.
          maxLength: 200
        app:
          type: string
          description: Only messages for this app.
          maxLength: 100
        rank:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: The lowest rank is used first.
        active:
          type: boolean
        max_in_flight:
          type: integer
          maximum: 10000
          minimum: 1
        rate_limit:
          allOf:
          - $ref: '#/components/schemas/RateLimitRequest'
          nullable: true
        retry:
          allOf:
          - $ref: '#/components/schemas/RetryRequest'
          description: A PATCH changes only the values that it names; null restores
            one's default.
        status_events:
          type: array
          items:
            $ref: '#/components/schemas/StatusEventsEnum'
          maxItems: 4
        granted_to:
          type: array
          items:
            type: string
            minLength: 1
    PatchedSharedTemplateRequest:
      type: object
      properties:
        key:
          type: string
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        layout:
          type: string
          nullable: true
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        default_locale:
          type: string
          minLength: 1
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        content:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/LocaleContentRequest'
        sample:
          allOf:
          - $ref: '#/components/schemas/SampleRequest'
          description: Made-up values to preview the template with. No message uses
            them.
        granted_to:
          type: array
          items:
            type: string
            minLength: 1
    PatchedSharedWhatsAppTemplateRequest:
      type: object
      properties:
        key:
          type: string
          minLength: 1
          maxLength: 100
          pattern: ^[a-z0-9_]+$
        category:
          $ref: '#/components/schemas/CategoryEnum'
        default_locale:
          type: string
          minLength: 1
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        content:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/WhatsAppWordingRequest'
        approved:
          type: array
          items:
            $ref: '#/components/schemas/WhatsAppRecordRequest'
          writeOnly: true
          description: Approvals obtained outside Tidings. They replace those recorded
            before.
        granted_to:
          type: array
          items:
            type: string
            minLength: 1
    PatchedSourceRequest:
      type: object
      properties:
        key:
          type: string
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        kind:
          $ref: '#/components/schemas/SourceKindEnum'
        secret:
          type: string
          writeOnly: true
          minLength: 1
          maxLength: 1000
        overlap:
          type: integer
          maximum: 2592000
          minimum: 0
          writeOnly: true
          description: How much longer the previous secret is accepted. When the secret
            changes, the default is a day. 0 ends it now. In seconds.
    PatchedSuppressionRequest:
      type: object
      properties:
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        address:
          type: string
          minLength: 1
          maxLength: 1024
        reason:
          $ref: '#/components/schemas/ReasonEnum'
        detail:
          type: string
    PatchedTemplateRequest:
      type: object
      properties:
        key:
          type: string
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        layout:
          type: string
          nullable: true
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        default_locale:
          type: string
          minLength: 1
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        content:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/LocaleContentRequest'
        sample:
          allOf:
          - $ref: '#/components/schemas/SampleRequest'
          description: Made-up values to preview the template with. No message uses
            them.
    PatchedTenantRequest:
      type: object
      properties:
        slug:
          type: string
          minLength: 1
          maxLength: 63
          pattern: ^[a-z0-9][a-z0-9_-]*$
        name:
          type: string
          maxLength: 200
        locale:
          type: string
          minLength: 1
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        timezone:
          type: string
          minLength: 1
        phone_region:
          type: string
          description: The country of phone numbers written without one.
          maxLength: 2
        branding:
          $ref: '#/components/schemas/BrandingRequest'
        test_mode:
          type: boolean
          description: Capture messages; send nothing.
        test_allow:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 320
          maxItems: 1000
        allowed_origins:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 300
          maxItems: 100
        retention_days:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          nullable: true
          description: 'Finished events and messages are deleted after this many days.
            Empty: never.'
        rate_limit:
          allOf:
          - $ref: '#/components/schemas/RateLimitRequest'
          nullable: true
          description: The maximum number of API requests in a period. Only operators
            set it.
        daily_caps:
          allOf:
          - $ref: '#/components/schemas/DailyCapsRequest'
          description: Maximum messages a day on each channel. The last 10% is kept
            for urgent ones.
    PatchedWhatsAppTemplateRequest:
      type: object
      properties:
        key:
          type: string
          minLength: 1
          maxLength: 100
          pattern: ^[a-z0-9_]+$
        category:
          $ref: '#/components/schemas/CategoryEnum'
        default_locale:
          type: string
          minLength: 1
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        content:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/WhatsAppWordingRequest'
        approved:
          type: array
          items:
            $ref: '#/components/schemas/WhatsAppRecordRequest'
          writeOnly: true
          description: Approvals obtained outside Tidings. They replace those recorded
            before.
    PersonalChannel:
      enum:
      - email
      - sms
      - push
      - whatsapp
      - in_app
      type: string
      description: |-
        * `email` - email
        * `sms` - sms
        * `push` - push
        * `whatsapp` - whatsapp
        * `in_app` - in_app
    PhoneFormatEnum:
      enum:
      - international
      - national
      type: string
      description: |-
        * `international` - international
        * `national` - national
    PlatformEnum:
      enum:
      - ios
      - android
      - web
      type: string
      description: |-
        * `ios` - iOS
        * `android` - Android
        * `web` - Web
    Point:
      type: object
      properties:
        at:
          type: string
          format: date-time
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        counts:
          $ref: '#/components/schemas/Counts'
      required:
      - at
      - channel
      - counts
    Preferences:
      type: object
      description: A change of preferences. What it leaves out stays as it is.
      properties:
        channels:
          type: object
          additionalProperties:
            type: boolean
            nullable: true
          nullable: true
        categories:
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              type: boolean
              nullable: true
            nullable: true
          nullable: true
        rules:
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              type: boolean
              nullable: true
            nullable: true
          nullable: true
    Preview:
      type: object
      properties:
        status:
          type: string
        reason:
          type: string
        rules:
          type: array
          items:
            type: string
        decisions:
          type: array
          items:
            $ref: '#/components/schemas/Decision'
        delivery_count:
          type: integer
        deliveries:
          type: array
          items:
            $ref: '#/components/schemas/Forecast'
          description: At most the first 100.
        skipped_count:
          type: integer
        skipped_recipients:
          type: array
          items:
            $ref: '#/components/schemas/Skip'
          description: At most the first 100.
        unchecked_count:
          type: integer
          description: The people of a very large topic who are not in the other counts.
      required:
      - decisions
      - deliveries
      - delivery_count
      - reason
      - rules
      - skipped_count
      - skipped_recipients
      - status
      - unchecked_count
    PriorityEnum:
      type: string
      enum:
      - urgent
      - normal
      - bulk
    Problem:
      type: object
      properties:
        type:
          type: string
        title:
          type: string
        status:
          type: integer
        code:
          type: string
        detail:
          type: string
        errors:
          type: array
          items:
            $ref: '#/components/schemas/FieldError'
      required:
      - code
      - detail
      - status
      - title
      - type
    PushParts:
      type: object
      properties:
        subject:
          type: string
        text:
          type: string
        html:
          type: string
        url:
          type: string
        data:
          type: object
          additionalProperties:
            type: string
    PushPartsRequest:
      type: object
      properties:
        subject:
          type: string
        text:
          type: string
        html:
          type: string
        url:
          type: string
        data:
          type: object
          additionalProperties:
            type: string
    QuietHours:
      type: object
      properties:
        start:
          type: string
          pattern: ^[0-9]{1,2}:[0-9]{2}$
          example: '22:00'
        end:
          type: string
          pattern: ^[0-9]{1,2}:[0-9]{2}$
          example: '22:00'
      required:
      - end
      - start
    QuietHoursRequest:
      type: object
      properties:
        start:
          type: string
          pattern: ^[0-9]{1,2}:[0-9]{2}$
          example: '22:00'
        end:
          type: string
          pattern: ^[0-9]{1,2}:[0-9]{2}$
          example: '22:00'
      required:
      - end
      - start
    RateLimit:
      type: object
      properties:
        count:
          type: integer
          maximum: 1000000000
          minimum: 1
        seconds:
          type: integer
          maximum: 604800
          minimum: 1
          description: In seconds.
      required:
      - count
      - seconds
    RateLimitRequest:
      type: object
      properties:
        count:
          type: integer
          maximum: 1000000000
          minimum: 1
        seconds:
          type: integer
          maximum: 604800
          minimum: 1
          description: In seconds.
      required:
      - count
      - seconds
    Reason:
      type: object
      properties:
        status:
          type: string
        reason:
          type: string
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        count:
          type: integer
      required:
      - channel
      - count
      - reason
      - status
    ReasonEnum:
      enum:
      - hard_bounce
      - complaint
      - stop
      - marketing_stop
      - dead_token
      - gone
      - manual
      type: string
      description: |-
        * `hard_bounce` - Hard Bounce
        * `complaint` - Complaint
        * `stop` - Stop
        * `marketing_stop` - Marketing Stop
        * `dead_token` - Dead Token
        * `gone` - Gone
        * `manual` - Manual
    Receipt:
      type: object
      properties:
        status:
          type: string
          maxLength: 20
        address:
          type: string
          maxLength: 1024
        detail:
          type: string
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - address
      - created_at
      - detail
      - status
    Recipient:
      type: object
      properties:
        id:
          type: string
        email:
          nullable: true
          oneOf:
          - type: string
            format: idn-email
            maxLength: 254
          - type: string
            maxLength: 0
        phone:
          type: string
          nullable: true
        name:
          type: string
          nullable: true
          maxLength: 200
        locale:
          nullable: true
          oneOf:
          - type: string
            maxLength: 35
            pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
          - type: string
            maxLength: 0
        timezone:
          type: string
          nullable: true
        data:
          nullable: true
        quiet_hours:
          allOf:
          - $ref: '#/components/schemas/QuietHours'
          nullable: true
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - created_at
      - data
      - email
      - id
      - locale
      - name
      - phone
      - quiet_hours
      - timezone
    RecipientExport:
      type: object
      properties:
        recipient:
          allOf:
          - $ref: '#/components/schemas/Recipient'
          nullable: true
        earlier_addresses:
          type: array
          items:
            type: string
        preferences:
          type: object
          additionalProperties: {}
        address_preferences:
          type: array
          items:
            type: object
            additionalProperties: {}
        devices:
          type: array
          items:
            $ref: '#/components/schemas/Device'
        whatsapp_user_ids:
          type: array
          items:
            type: string
        topics:
          type: array
          items:
            type: string
        suppressions:
          type: array
          items:
            $ref: '#/components/schemas/Suppression'
        notifications:
          type: array
          items:
            type: object
            additionalProperties: {}
        deliveries:
          type: array
          items:
            $ref: '#/components/schemas/DeliveryDetail'
        events:
          type: array
          items:
            type: object
            additionalProperties: {}
        skipped:
          type: array
          items:
            type: object
            additionalProperties: {}
        upload_rows:
          type: array
          items:
            type: object
            additionalProperties: {}
        other_recipients:
          type: array
          items:
            type: string
          description: 'For an address that no recipient has now: the recipients who
            had it or were sent to at it. Their data is not covered.'
      required:
      - address_preferences
      - deliveries
      - devices
      - earlier_addresses
      - events
      - notifications
      - other_recipients
      - preferences
      - recipient
      - skipped
      - suppressions
      - topics
      - upload_rows
      - whatsapp_user_ids
    RecipientRequest:
      type: object
      properties:
        id:
          type: string
        email:
          nullable: true
          oneOf:
          - type: string
            format: idn-email
            maxLength: 254
          - type: string
            maxLength: 0
        phone:
          type: string
          nullable: true
        name:
          type: string
          nullable: true
          maxLength: 200
        locale:
          nullable: true
          oneOf:
          - type: string
            maxLength: 35
            pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
          - type: string
            maxLength: 0
        timezone:
          type: string
          nullable: true
        data:
          nullable: true
        quiet_hours:
          allOf:
          - $ref: '#/components/schemas/QuietHoursRequest'
          nullable: true
    RecipientToken:
      type: object
      properties:
        token:
          type: string
        expires_in:
          type: integer
          description: Seconds.
      required:
      - expires_in
      - token
    RefreshRequest:
      type: object
      properties:
        refresh:
          type: string
          writeOnly: true
          minLength: 1
          maxLength: 1000
      required:
      - refresh
    RegistrationRequest:
      type: object
      properties:
        email:
          type: string
          format: idn-email
          minLength: 1
          maxLength: 254
        password:
          type: string
          writeOnly: true
          minLength: 1
          maxLength: 1000
        name:
          type: string
          default: ''
          maxLength: 200
        invitation:
          type: string
          writeOnly: true
          minLength: 1
          description: The last part of the mailed link.
          maxLength: 1000
      required:
      - email
      - password
    RenderRequest:
      type: object
      description: Sample data, and a draft's changes to the stored template.
      properties:
        data:
          type: object
          additionalProperties: true
        type:
          type: string
          minLength: 1
          maxLength: 200
        source:
          type: string
          minLength: 1
          maxLength: 200
        events:
          type: array
          items:
            type: object
            additionalProperties: true
          description: A digest's events' data.
          maxItems: 1000
        recipient:
          $ref: '#/components/schemas/SampleRecipientRequest'
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        locale:
          type: string
          minLength: 1
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        required:
          type: boolean
        layout:
          type: string
          nullable: true
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        default_locale:
          type: string
          minLength: 1
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        content:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/LocaleContentRequest'
    Rendered:
      type: object
      properties:
        locale:
          type: string
        subject:
          type: string
        text:
          type: string
        html:
          type: string
        url:
          type: string
        data:
          type: object
          additionalProperties:
            type: string
      required:
      - locale
      - text
    ReplayRequest:
      type: object
      properties:
        current_template:
          type: boolean
          description: Render with the template's current version, not the original
            one.
    Replayed:
      type: object
      properties:
        replayed:
          type: integer
        dry_run:
          type: boolean
      required:
      - dry_run
      - replayed
    Retry:
      type: object
      properties:
        initial_delay:
          type: number
          format: double
          maximum: 604800
          minimum: 0.01
          nullable: true
        multiplier:
          type: number
          format: double
          maximum: 100
          minimum: 1
          nullable: true
        max_delay:
          type: number
          format: double
          maximum: 604800
          minimum: 0.01
          nullable: true
        max_attempts:
          type: integer
          maximum: 1000
          minimum: 1
          nullable: true
    RetryRequest:
      type: object
      properties:
        initial_delay:
          type: number
          format: double
          maximum: 604800
          minimum: 0.01
          nullable: true
        multiplier:
          type: number
          format: double
          maximum: 100
          minimum: 1
          nullable: true
        max_delay:
          type: number
          format: double
          maximum: 604800
          minimum: 0.01
          nullable: true
        max_attempts:
          type: integer
          maximum: 1000
          minimum: 1
          nullable: true
    RoleEnum:
      enum:
      - owner
      - editor
      - viewer
      type: string
      description: |-
        * `owner` - Owner
        * `editor` - Editor
        * `viewer` - Viewer
    RollbackRequest:
      type: object
      properties:
        version:
          type: integer
          maximum: 2147483647
          minimum: 1
      required:
      - version
    Rule:
      type: object
      properties:
        key:
          type: string
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        event_type:
          type: string
          description: 'A type, or a pattern such as order.*. Empty: all.'
          maxLength: 200
        source:
          type: string
          description: Empty matches every source.
          maxLength: 200
        condition:
          type: string
          description: Liquid, such as data.total > 100.
        to:
          type: array
          items:
            oneOf:
            - type: string
            - type: object
              additionalProperties: true
        category:
          type: string
          maxLength: 100
        required:
          type: boolean
          description: Send despite preferences, unsubscribes and complaints.
        priority:
          allOf:
          - $ref: '#/components/schemas/PriorityEnum'
          nullable: true
        ttl:
          type: integer
          maximum: 316224000
          minimum: 1
          nullable: true
          description: In seconds.
        active:
          type: boolean
        steps:
          type: array
          items:
            $ref: '#/components/schemas/Step'
        created_at:
          type: string
          format: date-time
          readOnly: true
        updated_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - active
      - category
      - condition
      - created_at
      - event_type
      - key
      - priority
      - required
      - source
      - steps
      - to
      - ttl
      - updated_at
    RuleRequest:
      type: object
      properties:
        key:
          type: string
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        event_type:
          type: string
          description: 'A type, or a pattern such as order.*. Empty: all.'
          maxLength: 200
        source:
          type: string
          description: Empty matches every source.
          maxLength: 200
        condition:
          type: string
          description: Liquid, such as data.total > 100.
        to:
          type: array
          items:
            oneOf:
            - type: string
            - type: object
              additionalProperties: true
        category:
          type: string
          maxLength: 100
        required:
          type: boolean
          description: Send despite preferences, unsubscribes and complaints.
        priority:
          allOf:
          - $ref: '#/components/schemas/PriorityEnum'
          nullable: true
        ttl:
          type: integer
          maximum: 316224000
          minimum: 1
          nullable: true
          description: In seconds.
        active:
          type: boolean
        steps:
          type: array
          items:
            $ref: '#/components/schemas/StepRequest'
      required:
      - key
      - steps
    Sample:
      type: object
      properties:
        data:
          type: object
          additionalProperties: true
        type:
          type: string
          maxLength: 200
        source:
          type: string
          maxLength: 200
        events:
          type: array
          items:
            type: object
            additionalProperties: true
          description: A digest's events' data.
          maxItems: 1000
        recipient:
          $ref: '#/components/schemas/SampleRecipient'
    SampleRecipient:
      type: object
      properties:
        id:
          type: string
          maxLength: 200
        name:
          type: string
          maxLength: 200
        email:
          type: string
          maxLength: 254
        phone:
          type: string
          maxLength: 32
        locale:
          type: string
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        timezone:
          type: string
        data:
          type: object
          additionalProperties: true
    SampleRecipientRequest:
      type: object
      properties:
        id:
          type: string
          minLength: 1
          maxLength: 200
        name:
          type: string
          minLength: 1
          maxLength: 200
        email:
          type: string
          minLength: 1
          maxLength: 254
        phone:
          type: string
          minLength: 1
          maxLength: 32
        locale:
          type: string
          minLength: 1
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        timezone:
          type: string
          minLength: 1
        data:
          type: object
          additionalProperties: true
    SampleRequest:
      type: object
      properties:
        data:
          type: object
          additionalProperties: true
        type:
          type: string
          minLength: 1
          maxLength: 200
        source:
          type: string
          minLength: 1
          maxLength: 200
        events:
          type: array
          items:
            type: object
            additionalProperties: true
          description: A digest's events' data.
          maxItems: 1000
        recipient:
          $ref: '#/components/schemas/SampleRecipientRequest'
    ScopeEnum:
      enum:
      - send
      - backend
      - read
      - manage
      type: string
      description: |-
        * `send` - Send
        * `backend` - Backend
        * `read` - Read
        * `manage` - Manage
    SendRequest:
      type: object
      properties:
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        template:
          type: string
          nullable: true
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        config:
          nullable: true
          oneOf:
          - type: string
            maxLength: 100
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
          - type: string
            maxLength: 0
        app:
          type: string
          maxLength: 100
        whatsapp_template:
          type: string
          nullable: true
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        type:
          type: string
          minLength: 1
          default: send
          maxLength: 200
        source:
          type: string
          maxLength: 200
        data:
          type: object
          additionalProperties: true
        to:
          type: array
          items:
            anyOf:
            - type: string
            - $ref: '#/components/schemas/InlineRecipientRequest'
            - $ref: '#/components/schemas/TopicEntryRequest'
            - $ref: '#/components/schemas/MembersEntryRequest'
        exclude:
          type: array
          items:
            type: string
        priority:
          allOf:
          - $ref: '#/components/schemas/PriorityEnum'
          nullable: true
        send_at:
          type: string
          format: date-time
          nullable: true
        ttl:
          type: integer
          maximum: 316224000
          minimum: 1
          nullable: true
          description: In seconds.
        sensitive:
          type: boolean
        required:
          type: boolean
        attachments:
          type: array
          items:
            $ref: '#/components/schemas/AttachmentRequest'
          maxItems: 100
        content:
          $ref: '#/components/schemas/ContentRequest'
        parameters:
          $ref: '#/components/schemas/WhatsAppParametersRequest'
        category:
          type: string
          maxLength: 100
        from:
          type: string
          minLength: 1
          description: Its domain must be in a config's from_domains.
          maxLength: 500
        reply_to:
          type: string
          minLength: 1
          maxLength: 500
        cc:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          maxItems: 49
        bcc:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          maxItems: 49
        headers:
          type: object
          additionalProperties:
            type: string
            minLength: 1
            maxLength: 10000
          description: Such as In-Reply-To, References or X-Order.
        mime:
          type: string
          format: byte
          description: A whole email, in base64. Each entry of `to` gets a copy, as
            it is written.
      required:
      - channel
    SharedChannelConfig:
      type: object
      properties:
        key:
          type: string
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        provider:
          type: string
          maxLength: 50
        settings:
          type: object
          additionalProperties: {}
          description: The provider's settings. Secrets are never shown. A PATCH changes
            only the settings that it names; null removes one.
        source:
          type: string
          description: Only events of this source.
          maxLength: 200
        app:
          type: string
          description: Only messages for this app.
          maxLength: 100
        rank:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: The lowest rank is used first.
        active:
          type: boolean
        paused:
          type: boolean
          readOnly: true
        max_in_flight:
          type: integer
          maximum: 10000
          minimum: 1
        rate_limit:
          allOf:
          - $ref: '#/components/schemas/RateLimit'
          nullable: true
        retry:
          allOf:
          - $ref: '#/components/schemas/Retry'
          description: A PATCH changes only the values that it names; null restores
            one's default.
        status_events:
          type: array
          items:
            $ref: '#/components/schemas/StatusEventsEnum'
          maxItems: 4
        callback_url:
          type: string
          readOnly: true
        problem:
          type: string
          readOnly: true
        problem_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
        created_at:
          type: string
          format: date-time
          readOnly: true
        updated_at:
          type: string
          format: date-time
          readOnly: true
        granted_to:
          type: array
          items:
            type: string
      required:
      - active
      - app
      - callback_url
      - channel
      - created_at
      - granted_to
      - key
      - max_in_flight
      - paused
      - problem
      - problem_at
      - provider
      - rank
      - rate_limit
      - retry
      - settings
      - source
      - status_events
      - updated_at
    SharedChannelConfigRequest:
      type: object
      properties:
        key:
          type: string
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        provider:
          type: string
          minLength: 1
          maxLength: 50
        settings:
          type: object
          additionalProperties: {}
          description: The provider's settings. Secrets are never shown. A PATCH changes
            only the settings that it names; null removes one.
        source:
          type: string
          description: Only events of this source.
          maxLength: 200
        app:
          type: string
          description: Only messages for this app.
          maxLength: 100
        rank:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: The lowest rank is used first.
        active:
          type: boolean
        max_in_flight:
          type: integer
          maximum: 10000
          minimum: 1
        rate_limit:
          allOf:
          - $ref: '#/components/schemas/RateLimitRequest'
          nullable: true
        retry:
          allOf:
          - $ref: '#/components/schemas/RetryRequest'
          description: A PATCH changes only the values that it names; null restores
            one's default.
        status_events:
          type: array
          items:
            $ref: '#/components/schemas/StatusEventsEnum'
          maxItems: 4
        granted_to:
          type: array
          items:
            type: string
            minLength: 1
      required:
      - channel
      - key
      - provider
    SharedTemplate:
      type: object
      properties:
        key:
          type: string
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        layout:
          type: string
          nullable: true
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        default_locale:
          type: string
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        content:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/LocaleContent'
        sample:
          allOf:
          - $ref: '#/components/schemas/Sample'
          description: Made-up values to preview the template with. No message uses
            them.
        version:
          type: integer
          readOnly: true
        created_at:
          type: string
          format: date-time
          readOnly: true
        updated_at:
          type: string
          format: date-time
          readOnly: true
        granted_to:
          type: array
          items:
            type: string
      required:
      - content
      - created_at
      - default_locale
      - granted_to
      - key
      - layout
      - sample
      - updated_at
      - version
    SharedTemplateRequest:
      type: object
      properties:
        key:
          type: string
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        layout:
          type: string
          nullable: true
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        default_locale:
          type: string
          minLength: 1
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        content:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/LocaleContentRequest'
        sample:
          allOf:
          - $ref: '#/components/schemas/SampleRequest'
          description: Made-up values to preview the template with. No message uses
            them.
        granted_to:
          type: array
          items:
            type: string
            minLength: 1
      required:
      - content
      - key
    SharedWhatsAppTemplate:
      type: object
      properties:
        key:
          type: string
          maxLength: 100
          pattern: ^[a-z0-9_]+$
        category:
          $ref: '#/components/schemas/CategoryEnum'
        default_locale:
          type: string
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        content:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/WhatsAppWording'
        approvals:
          type: array
          items:
            $ref: '#/components/schemas/WhatsAppApproval'
          readOnly: true
        created_at:
          type: string
          format: date-time
          readOnly: true
        updated_at:
          type: string
          format: date-time
          readOnly: true
        granted_to:
          type: array
          items:
            type: string
      required:
      - approvals
      - category
      - content
      - created_at
      - default_locale
      - granted_to
      - key
      - updated_at
    SharedWhatsAppTemplateRequest:
      type: object
      properties:
        key:
          type: string
          minLength: 1
          maxLength: 100
          pattern: ^[a-z0-9_]+$
        category:
          $ref: '#/components/schemas/CategoryEnum'
        default_locale:
          type: string
          minLength: 1
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        content:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/WhatsAppWordingRequest'
        approved:
          type: array
          items:
            $ref: '#/components/schemas/WhatsAppRecordRequest'
          writeOnly: true
          description: Approvals obtained outside Tidings. They replace those recorded
            before.
        granted_to:
          type: array
          items:
            type: string
            minLength: 1
      required:
      - content
      - key
    Skip:
      type: object
      properties:
        rule:
          type: string
          maxLength: 100
        recipient:
          type: string
          nullable: true
          maxLength: 200
        email:
          type: string
          nullable: true
          maxLength: 254
        phone:
          type: string
          nullable: true
          maxLength: 16
        topic:
          type: string
          nullable: true
          maxLength: 100
        reason:
          $ref: '#/components/schemas/SkipReason'
        detail:
          type: string
      required:
      - detail
      - email
      - phone
      - reason
      - recipient
      - rule
      - topic
    SkipReason:
      enum:
      - condition_false
      - condition_error
      - excluded
      - duplicate
      - no_rule
      - other_audience
      - no_personal_step
      - cancelled
      - routing_failed
      type: string
      description: |-
        * `condition_false` - The rule's condition does not hold for them.
        * `condition_error` - The rule's condition could not be evaluated for them.
        * `excluded` - The event's `exclude` names them.
        * `duplicate` - Another entry of the audience has the same address.
        * `no_rule` - No rule matched the event.
        * `other_audience` - The rule has its own `to`, which replaces the event's.
        * `no_personal_step` - The rule sends only to webhooks and chats.
        * `cancelled` - The event was cancelled before routing reached them.
        * `routing_failed` - Routing failed before it reached them.
    SkippedRecipient:
      type: object
      properties:
        event:
          type: string
          format: uuid
        rule:
          type: string
          maxLength: 100
        recipient:
          type: string
          nullable: true
          maxLength: 200
        email:
          type: string
          nullable: true
          maxLength: 254
        phone:
          type: string
          nullable: true
          maxLength: 16
        topic:
          type: string
          nullable: true
          maxLength: 100
        reason:
          $ref: '#/components/schemas/SkipReason'
        detail:
          type: string
      required:
      - detail
      - email
      - event
      - phone
      - reason
      - recipient
      - rule
      - topic
    Source:
      type: object
      properties:
        key:
          type: string
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        kind:
          $ref: '#/components/schemas/SourceKindEnum'
        previous_secret_until:
          type: string
          format: date-time
          readOnly: true
          nullable: true
        ingest_url:
          type: string
          readOnly: true
        created_at:
          type: string
          format: date-time
          readOnly: true
        updated_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - created_at
      - ingest_url
      - key
      - kind
      - previous_secret_until
      - updated_at
    SourceKindEnum:
      enum:
      - github
      - stripe
      - standard
      type: string
      description: |-
        * `github` - GitHub
        * `stripe` - Stripe
        * `standard` - Standard Webhooks
    SourceRequest:
      type: object
      properties:
        key:
          type: string
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        kind:
          $ref: '#/components/schemas/SourceKindEnum'
        secret:
          type: string
          writeOnly: true
          minLength: 1
          maxLength: 1000
        overlap:
          type: integer
          maximum: 2592000
          minimum: 0
          writeOnly: true
          description: How much longer the previous secret is accepted. When the secret
            changes, the default is a day. 0 ends it now. In seconds.
      required:
      - key
      - kind
      - secret
    StartUploadRequest:
      type: object
      properties:
        skip_bad_rows:
          type: boolean
          default: false
    Stats:
      type: object
      properties:
        since:
          type: string
          format: date-time
        until:
          type: string
          format: date-time
        total:
          $ref: '#/components/schemas/Totals'
        channels:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Totals'
        series:
          type: array
          items:
            $ref: '#/components/schemas/Point'
        reasons:
          type: array
          items:
            $ref: '#/components/schemas/Reason'
        backlog:
          $ref: '#/components/schemas/Backlog'
      required:
      - backlog
      - channels
      - reasons
      - series
      - since
      - total
      - until
    StatusEventsEnum:
      enum:
      - delivery.sent
      - delivery.delivered
      - delivery.bounced
      - delivery.failed
      type: string
      description: |-
        * `delivery.sent` - delivery.sent
        * `delivery.delivered` - delivery.delivered
        * `delivery.bounced` - delivery.bounced
        * `delivery.failed` - delivery.failed
    Step:
      type: object
      properties:
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        template:
          type: string
          nullable: true
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        config:
          nullable: true
          oneOf:
          - type: string
            maxLength: 100
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
          - type: string
            maxLength: 0
        app:
          type: string
          maxLength: 100
        whatsapp_template:
          type: string
          nullable: true
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        from:
          type: string
          nullable: true
          description: Such as Acme <news@example.com>. The name can be Liquid.
          maxLength: 500
        reply_to:
          type: string
          nullable: true
          description: It can be Liquid.
          maxLength: 500
        headers:
          type: object
          additionalProperties:
            type: string
            maxLength: 10000
          nullable: true
          description: Such as In-Reply-To. A value can be Liquid.
        attachments:
          type: boolean
          nullable: true
          description: Whether to attach the event's files.
        delay:
          type: integer
          maximum: 316224000
          minimum: 0
          description: In seconds.
        throttle:
          allOf:
          - $ref: '#/components/schemas/Throttle'
          nullable: true
        digest:
          allOf:
          - $ref: '#/components/schemas/Digest'
          nullable: true
        unless:
          nullable: true
          description: |-
            Skip this step if an earlier one got this far.

            * `read` - read
            * `delivered` - delivered
            * `sent` - sent
          oneOf:
          - $ref: '#/components/schemas/UnlessEnum'
          - $ref: '#/components/schemas/NullEnum'
        fallback_after:
          type: integer
          maximum: 316224000
          minimum: 1
          nullable: true
          description: 'With unless: sent, stop an earlier step that has been unable
            to send for this long, and send this one. By default half the ttl, and
            at most 5 minutes. In seconds.'
        parameters:
          allOf:
          - $ref: '#/components/schemas/WhatsAppParameters'
          nullable: true
      required:
      - channel
    StepRequest:
      type: object
      properties:
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        template:
          type: string
          nullable: true
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        config:
          nullable: true
          oneOf:
          - type: string
            maxLength: 100
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
          - type: string
            maxLength: 0
        app:
          type: string
          maxLength: 100
        whatsapp_template:
          type: string
          nullable: true
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        from:
          type: string
          nullable: true
          description: Such as Acme <news@example.com>. The name can be Liquid.
          maxLength: 500
        reply_to:
          type: string
          nullable: true
          description: It can be Liquid.
          maxLength: 500
        headers:
          type: object
          additionalProperties:
            type: string
            minLength: 1
            maxLength: 10000
          nullable: true
          description: Such as In-Reply-To. A value can be Liquid.
        attachments:
          type: boolean
          nullable: true
          description: Whether to attach the event's files.
        delay:
          type: integer
          maximum: 316224000
          minimum: 0
          description: In seconds.
        throttle:
          allOf:
          - $ref: '#/components/schemas/ThrottleRequest'
          nullable: true
        digest:
          allOf:
          - $ref: '#/components/schemas/DigestRequest'
          nullable: true
        unless:
          nullable: true
          description: |-
            Skip this step if an earlier one got this far.

            * `read` - read
            * `delivered` - delivered
            * `sent` - sent
          oneOf:
          - $ref: '#/components/schemas/UnlessEnum'
          - $ref: '#/components/schemas/NullEnum'
        fallback_after:
          type: integer
          maximum: 316224000
          minimum: 1
          nullable: true
          description: 'With unless: sent, stop an earlier step that has been unable
            to send for this long, and send this one. By default half the ttl, and
            at most 5 minutes. In seconds.'
        parameters:
          allOf:
          - $ref: '#/components/schemas/WhatsAppParametersRequest'
          nullable: true
      required:
      - channel
    StoredEvent:
      type: object
      properties:
        id:
          type: string
          format: uuid
        type:
          type: string
          maxLength: 200
        source:
          type: string
          maxLength: 200
        entrance:
          $ref: '#/components/schemas/EntranceEnum'
        status:
          $ref: '#/components/schemas/EventStatus'
        reason:
          type: string
          maxLength: 50
        rules:
          type: array
          items:
            type: string
          readOnly: true
          description: The keys of the rules that matched.
        priority:
          $ref: '#/components/schemas/PriorityEnum'
        send_at:
          type: string
          format: date-time
          nullable: true
        sensitive:
          type: boolean
        created_at:
          type: string
          format: date-time
      required:
      - created_at
      - entrance
      - id
      - priority
      - reason
      - rules
      - send_at
      - sensitive
      - source
      - status
      - type
    SubscribersRequest:
      type: object
      properties:
        recipients:
          type: array
          items:
            anyOf:
            - type: string
            - $ref: '#/components/schemas/InlineRecipientRequest'
      required:
      - recipients
    Suppression:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        address:
          type: string
          maxLength: 1024
        reason:
          $ref: '#/components/schemas/ReasonEnum'
        detail:
          type: string
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - address
      - channel
      - created_at
      - detail
      - id
      - reason
    SuppressionRequest:
      type: object
      properties:
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        address:
          type: string
          minLength: 1
          maxLength: 1024
        reason:
          $ref: '#/components/schemas/ReasonEnum'
        detail:
          type: string
      required:
      - address
      - channel
    Template:
      type: object
      properties:
        key:
          type: string
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        layout:
          type: string
          nullable: true
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        default_locale:
          type: string
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        content:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/LocaleContent'
        sample:
          allOf:
          - $ref: '#/components/schemas/Sample'
          description: Made-up values to preview the template with. No message uses
            them.
        version:
          type: integer
          readOnly: true
        created_at:
          type: string
          format: date-time
          readOnly: true
        updated_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - content
      - created_at
      - default_locale
      - key
      - layout
      - sample
      - updated_at
      - version
    TemplateParts:
      type: object
      properties:
        subject:
          type: string
        text:
          type: string
        html:
          type: string
        url:
          type: string
    TemplatePartsRequest:
      type: object
      properties:
        subject:
          type: string
        text:
          type: string
        html:
          type: string
        url:
          type: string
    TemplateRequest:
      type: object
      properties:
        key:
          type: string
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        layout:
          type: string
          nullable: true
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        default_locale:
          type: string
          minLength: 1
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        content:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/LocaleContentRequest'
        sample:
          allOf:
          - $ref: '#/components/schemas/SampleRequest'
          description: Made-up values to preview the template with. No message uses
            them.
      required:
      - content
      - key
    TemplateVersion:
      type: object
      properties:
        version:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        layout:
          type: string
          nullable: true
          maxLength: 100
        default_locale:
          type: string
          maxLength: 35
        content:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/LocaleContent'
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - content
      - created_at
      - default_locale
      - layout
      - version
    Tenant:
      type: object
      properties:
        slug:
          type: string
          maxLength: 63
          pattern: ^[a-z0-9][a-z0-9_-]*$
        name:
          type: string
          maxLength: 200
        locale:
          type: string
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        timezone:
          type: string
        phone_region:
          type: string
          description: The country of phone numbers written without one.
          maxLength: 2
        branding:
          $ref: '#/components/schemas/Branding'
        test_mode:
          type: boolean
          description: Capture messages; send nothing.
        test_allow:
          type: array
          items:
            type: string
            maxLength: 320
          maxItems: 1000
        allowed_origins:
          type: array
          items:
            type: string
            maxLength: 300
          maxItems: 100
        retention_days:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          nullable: true
          description: 'Finished events and messages are deleted after this many days.
            Empty: never.'
        suspended:
          type: boolean
          readOnly: true
        created_at:
          type: string
          format: date-time
          readOnly: true
        rate_limit:
          allOf:
          - $ref: '#/components/schemas/RateLimit'
          nullable: true
          description: The maximum number of API requests in a period. Only operators
            set it.
        daily_caps:
          allOf:
          - $ref: '#/components/schemas/DailyCaps'
          description: Maximum messages a day on each channel. The last 10% is kept
            for urgent ones.
      required:
      - allowed_origins
      - branding
      - created_at
      - daily_caps
      - locale
      - name
      - phone_region
      - rate_limit
      - retention_days
      - slug
      - suspended
      - test_allow
      - test_mode
      - timezone
    TenantRequest:
      type: object
      properties:
        slug:
          type: string
          minLength: 1
          maxLength: 63
          pattern: ^[a-z0-9][a-z0-9_-]*$
        name:
          type: string
          maxLength: 200
        locale:
          type: string
          minLength: 1
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        timezone:
          type: string
          minLength: 1
        phone_region:
          type: string
          description: The country of phone numbers written without one.
          maxLength: 2
        branding:
          $ref: '#/components/schemas/BrandingRequest'
        test_mode:
          type: boolean
          description: Capture messages; send nothing.
        test_allow:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 320
          maxItems: 1000
        allowed_origins:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 300
          maxItems: 100
        retention_days:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          nullable: true
          description: 'Finished events and messages are deleted after this many days.
            Empty: never.'
        rate_limit:
          allOf:
          - $ref: '#/components/schemas/RateLimitRequest'
          nullable: true
          description: The maximum number of API requests in a period. Only operators
            set it.
        daily_caps:
          allOf:
          - $ref: '#/components/schemas/DailyCapsRequest'
          description: Maximum messages a day on each channel. The last 10% is kept
            for urgent ones.
      required:
      - slug
    Throttle:
      type: object
      properties:
        count:
          type: integer
          maximum: 1000
          minimum: 1
        seconds:
          type: integer
          maximum: 316224000
          minimum: 1
          description: In seconds.
      required:
      - count
      - seconds
    ThrottleRequest:
      type: object
      properties:
        count:
          type: integer
          maximum: 1000
          minimum: 1
        seconds:
          type: integer
          maximum: 316224000
          minimum: 1
          description: In seconds.
      required:
      - count
      - seconds
    Tokens:
      type: object
      properties:
        access:
          type: string
        refresh:
          type: string
      required:
      - access
      - refresh
    Topic:
      type: object
      properties:
        key:
          type: string
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        size:
          type: integer
          readOnly: true
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - created_at
      - key
      - size
    TopicChange:
      type: object
      properties:
        added:
          type: integer
        removed:
          type: integer
    TopicEntryRequest:
      type: object
      properties:
        topic:
          type: string
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
      required:
      - topic
    Totals:
      type: object
      properties:
        statuses:
          type: object
          additionalProperties:
            type: integer
          readOnly: true
        failure_rate:
          type: number
          format: double
          nullable: true
          description: (failed + bounced) / (failed + bounced + sent + delivered)
        half_sent_within_ms:
          type: integer
          nullable: true
          readOnly: true
        most_sent_within_ms:
          type: integer
          nullable: true
          readOnly: true
          description: The 95th percentile.
      required:
      - failure_rate
      - half_sent_within_ms
      - most_sent_within_ms
      - statuses
    TrialRequest:
      type: object
      properties:
        to:
          type: string
          default: ''
          description: An email address, phone number or device token. A webhook or
            chat needs none.
          maxLength: 1024
    TrialResult:
      type: object
      properties:
        ok:
          type: boolean
        outcome:
          type: string
        detail:
          type: string
        request:
          type: string
        reply:
          type: string
        seconds:
          type: number
          format: double
      required:
      - detail
      - ok
      - outcome
      - reply
      - request
      - seconds
    UnlessEnum:
      enum:
      - read
      - delivered
      - sent
      type: string
      description: |-
        * `read` - read
        * `delivered` - delivered
        * `sent` - sent
    UnreadCount:
      type: object
      properties:
        unread_count:
          type: integer
      required:
      - unread_count
    Upload:
      type: object
      properties:
        id:
          type: string
          format: uuid
        kind:
          $ref: '#/components/schemas/UploadKind'
        filename:
          type: string
          maxLength: 255
        options:
          type: object
          additionalProperties: true
        status:
          $ref: '#/components/schemas/UploadStatus'
        detail:
          type: string
          description: Why it failed.
        columns:
          type: array
          items:
            $ref: '#/components/schemas/UploadColumn'
        rows:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Rows checked so far.
        bad:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Rows that cannot be used.
        processed:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Rows imported or queued.
        created:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Recipients that were new.
        updated:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Recipients that existed.
        cancelled:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Messages that a cancel stopped.
        created_at:
          type: string
          format: date-time
          readOnly: true
        ended_at:
          type: string
          format: date-time
          nullable: true
      required:
      - bad
      - cancelled
      - columns
      - created
      - created_at
      - detail
      - ended_at
      - filename
      - id
      - kind
      - options
      - processed
      - rows
      - status
      - updated
    UploadColumn:
      type: object
      properties:
        header:
          type: string
        read_as:
          type: string
      required:
      - header
      - read_as
    UploadKind:
      enum:
      - import
      - send
      type: string
      description: |-
        * `import` - Import recipients
        * `send` - Send a template
    UploadStatus:
      enum:
      - checking
      - checked
      - running
      - done
      - cancelling
      - cancelled
      - failed
      type: string
      description: |-
        * `checking` - Checking
        * `checked` - Checked
        * `running` - Running
        * `done` - Done
        * `cancelling` - Cancelling
        * `cancelled` - Cancelled
        * `failed` - Failed
    WhatsAppApproval:
      type: object
      properties:
        config:
          type: string
        tenant:
          type: string
          nullable: true
          description: Null for a shared config.
        language:
          type: string
          maxLength: 35
        status:
          $ref: '#/components/schemas/WhatsAppApprovalStatusEnum'
        reason:
          type: string
        name:
          type: string
          maxLength: 512
        provider_id:
          type: string
          maxLength: 100
        category:
          type: string
          description: The category that WhatsApp gave it.
          maxLength: 50
        by_hand:
          type: boolean
        updated_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - by_hand
      - category
      - config
      - language
      - name
      - provider_id
      - reason
      - status
      - tenant
      - updated_at
    WhatsAppApprovalRequest:
      type: object
      properties:
        config:
          type: string
          minLength: 1
        tenant:
          type: string
          nullable: true
          minLength: 1
          description: Null for a shared config.
        language:
          type: string
          minLength: 1
          maxLength: 35
        status:
          $ref: '#/components/schemas/WhatsAppApprovalStatusEnum'
        reason:
          type: string
        name:
          type: string
          maxLength: 512
        provider_id:
          type: string
          maxLength: 100
        category:
          type: string
          description: The category that WhatsApp gave it.
          maxLength: 50
        by_hand:
          type: boolean
      required:
      - config
      - language
      - status
      - tenant
    WhatsAppApprovalStatusEnum:
      enum:
      - new
      - pending
      - approved
      - paused
      - rejected
      - unavailable
      type: string
      description: |-
        * `new` - new
        * `pending` - pending
        * `approved` - approved
        * `paused` - paused
        * `rejected` - rejected
        * `unavailable` - unavailable
    WhatsAppButton:
      type: object
      properties:
        url:
          type: string
          maxLength: 2000
          pattern: ^https?://[A-Za-z0-9.-]+(:\d{1,5})?([/?]\S*)?$
        example:
          type: string
          maxLength: 2000
        type:
          $ref: '#/components/schemas/WhatsAppButtonTypeEnum'
        text:
          type: string
          maxLength: 25
        phone:
          type: string
          pattern: ^\+?\d{3,19}$
      required:
      - text
      - type
    WhatsAppButtonRequest:
      type: object
      properties:
        url:
          type: string
          minLength: 1
          maxLength: 2000
          pattern: ^https?://[A-Za-z0-9.-]+(:\d{1,5})?([/?]\S*)?$
        example:
          type: string
          minLength: 1
          maxLength: 2000
        type:
          $ref: '#/components/schemas/WhatsAppButtonTypeEnum'
        text:
          type: string
          minLength: 1
          maxLength: 25
        phone:
          type: string
          minLength: 1
          pattern: ^\+?\d{3,19}$
      required:
      - text
      - type
    WhatsAppButtonTypeEnum:
      enum:
      - url
      - quick_reply
      - phone
      - copy_code
      type: string
      description: |-
        * `url` - url
        * `quick_reply` - quick_reply
        * `phone` - phone
        * `copy_code` - copy_code
    WhatsAppHeader:
      type: object
      properties:
        url:
          type: string
          maxLength: 2000
          pattern: ^https?://[A-Za-z0-9.-]+(:\d{1,5})?([/?]\S*)?$
        example:
          type: string
          maxLength: 2000
        type:
          $ref: '#/components/schemas/WhatsAppHeaderTypeEnum'
        text:
          type: string
          maxLength: 60
      required:
      - type
    WhatsAppHeaderRequest:
      type: object
      properties:
        url:
          type: string
          minLength: 1
          maxLength: 2000
          pattern: ^https?://[A-Za-z0-9.-]+(:\d{1,5})?([/?]\S*)?$
        example:
          type: string
          minLength: 1
          maxLength: 2000
        type:
          $ref: '#/components/schemas/WhatsAppHeaderTypeEnum'
        text:
          type: string
          minLength: 1
          maxLength: 60
      required:
      - type
    WhatsAppHeaderTypeEnum:
      enum:
      - text
      - image
      - document
      - video
      type: string
      description: |-
        * `text` - text
        * `image` - image
        * `document` - document
        * `video` - video
    WhatsAppParameters:
      type: object
      properties:
        body:
          type: object
          additionalProperties:
            type: string
            maxLength: 4096
        header:
          type: string
          description: A media URL, or the text variable's value.
          maxLength: 4096
        filename:
          type: string
          description: The file name of a document header.
          maxLength: 4096
        buttons:
          type: object
          additionalProperties:
            type: string
            maxLength: 4096
          description: By the button's number, from 1.
    WhatsAppParametersRequest:
      type: object
      properties:
        body:
          type: object
          additionalProperties:
            type: string
            minLength: 1
            maxLength: 4096
        header:
          type: string
          minLength: 1
          description: A media URL, or the text variable's value.
          maxLength: 4096
        filename:
          type: string
          minLength: 1
          description: The file name of a document header.
          maxLength: 4096
        buttons:
          type: object
          additionalProperties:
            type: string
            minLength: 1
            maxLength: 4096
          description: By the button's number, from 1.
    WhatsAppRecord:
      type: object
      properties:
        config:
          type: string
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        language:
          type: string
          description: 'Default: the template''s default_locale.'
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        name:
          type: string
          description: 'Default: the template''s key.'
          maxLength: 512
          pattern: ^[\w.-]+$
        provider_id:
          type: string
          maxLength: 100
      required:
      - config
    WhatsAppRecordRequest:
      type: object
      properties:
        config:
          type: string
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
        language:
          type: string
          minLength: 1
          description: 'Default: the template''s default_locale.'
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        name:
          type: string
          minLength: 1
          description: 'Default: the template''s key.'
          maxLength: 512
          pattern: ^[\w.-]+$
        provider_id:
          type: string
          minLength: 1
          maxLength: 100
      required:
      - config
    WhatsAppSync:
      type: object
      properties:
        imported:
          type: array
          items:
            type: object
            additionalProperties: {}
          readOnly: true
        skipped:
          type: array
          items:
            type: object
            additionalProperties: {}
          readOnly: true
      required:
      - imported
      - skipped
    WhatsAppSyncRequest:
      type: object
      properties:
        config:
          type: string
          writeOnly: true
          minLength: 1
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
      required:
      - config
    WhatsAppTemplate:
      type: object
      properties:
        key:
          type: string
          maxLength: 100
          pattern: ^[a-z0-9_]+$
        category:
          $ref: '#/components/schemas/CategoryEnum'
        default_locale:
          type: string
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        content:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/WhatsAppWording'
        approvals:
          type: array
          items:
            $ref: '#/components/schemas/WhatsAppApproval'
          readOnly: true
        created_at:
          type: string
          format: date-time
          readOnly: true
        updated_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - approvals
      - category
      - content
      - created_at
      - default_locale
      - key
      - updated_at
    WhatsAppTemplateRequest:
      type: object
      properties:
        key:
          type: string
          minLength: 1
          maxLength: 100
          pattern: ^[a-z0-9_]+$
        category:
          $ref: '#/components/schemas/CategoryEnum'
        default_locale:
          type: string
          minLength: 1
          maxLength: 35
          pattern: ^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$
        content:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/WhatsAppWordingRequest'
        approved:
          type: array
          items:
            $ref: '#/components/schemas/WhatsAppRecordRequest'
          writeOnly: true
          description: Approvals obtained outside Tidings. They replace those recorded
            before.
      required:
      - content
      - key
    WhatsAppWording:
      type: object
      properties:
        body:
          type: string
          maxLength: 1024
        examples:
          type: object
          additionalProperties:
            type: string
            maxLength: 1024
        header:
          $ref: '#/components/schemas/WhatsAppHeader'
        footer:
          type: string
          maxLength: 60
        buttons:
          type: array
          items:
            $ref: '#/components/schemas/WhatsAppButton'
          maxItems: 10
      required:
      - body
    WhatsAppWordingRequest:
      type: object
      properties:
        body:
          type: string
          minLength: 1
          maxLength: 1024
        examples:
          type: object
          additionalProperties:
            type: string
            minLength: 1
            maxLength: 1024
        header:
          $ref: '#/components/schemas/WhatsAppHeaderRequest'
        footer:
          type: string
          minLength: 1
          maxLength: 60
        buttons:
          type: array
          items:
            $ref: '#/components/schemas/WhatsAppButtonRequest'
          maxItems: 10
      required:
      - body
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
