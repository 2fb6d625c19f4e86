BEGIN;
CREATE TABLE "django_migrations" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app" varchar(255) NOT NULL, "name" varchar(255) NOT NULL, "applied" datetime NOT NULL);
CREATE TABLE "tenants_user" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "password" varchar(128) NOT NULL, "last_login" datetime NULL, "email" varchar(254) NOT NULL UNIQUE, "name" varchar(200) NOT NULL, "is_active" bool NOT NULL, "is_superuser" bool NOT NULL, "created_at" datetime NOT NULL);
CREATE TABLE "tenants_tenant" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "slug" varchar(63) NOT NULL UNIQUE, "name" varchar(200) NOT NULL, "locale" varchar(35) NOT NULL, "timezone" varchar(64) NOT NULL, "phone_region" varchar(2) NOT NULL, "branding" text NOT NULL CHECK ((JSON_VALID("branding") OR "branding" IS NULL)), "test_mode" bool NOT NULL, "test_allow" text NOT NULL CHECK ((JSON_VALID("test_allow") OR "test_allow" IS NULL)), "allowed_origins" text NOT NULL CHECK ((JSON_VALID("allowed_origins") OR "allowed_origins" IS NULL)), "rate_limit" text NULL CHECK ((JSON_VALID("rate_limit") OR "rate_limit" IS NULL)), "daily_caps" text NOT NULL CHECK ((JSON_VALID("daily_caps") OR "daily_caps" IS NULL)), "retention_days" integer unsigned NULL CHECK ("retention_days" >= 0), "suspended" bool NOT NULL, "ingest_secret" text NOT NULL, "previous_ingest_secret" text NOT NULL, "previous_ingest_secret_until" datetime NULL, "version" bigint NOT NULL, "created_at" datetime NOT NULL);
CREATE TABLE "tenants_tries" ("digest" varchar(64) NOT NULL PRIMARY KEY, "count" integer unsigned NOT NULL CHECK ("count" >= 0), "until" datetime NOT NULL);
CREATE TABLE "tenants_auditentry" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "actor" varchar(300) NOT NULL, "action" varchar(20) NOT NULL, "kind" varchar(50) NOT NULL, "subject" varchar(300) NOT NULL, "fields" text NOT NULL CHECK ((JSON_VALID("fields") OR "fields" IS NULL)), "created_at" datetime NOT NULL, "tenant_id" bigint NULL REFERENCES "tenants_tenant" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "tenants_apikey" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(200) NOT NULL, "scope" varchar(10) NOT NULL, "prefix" varchar(12) NOT NULL, "digest" varchar(64) NOT NULL UNIQUE, "created_at" datetime NOT NULL, "revoked_at" datetime NULL, "tenant_id" bigint NULL REFERENCES "tenants_tenant" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "tenants_member" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "role" varchar(10) NOT NULL, "invited_at" datetime NULL, "invitation_digest" varchar(64) NULL UNIQUE, "created_at" datetime NOT NULL, "user_id" bigint NOT NULL REFERENCES "tenants_user" ("id") DEFERRABLE INITIALLY DEFERRED, "tenant_id" bigint NOT NULL REFERENCES "tenants_tenant" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "member_once" UNIQUE ("tenant_id", "user_id"));
CREATE INDEX "tenants_tries_until_fd8d8eb7" ON "tenants_tries" ("until");
CREATE INDEX "tenants_auditentry_tenant_id_65c2d4a0" ON "tenants_auditentry" ("tenant_id");
CREATE INDEX "tenants_apikey_tenant_id_93769949" ON "tenants_apikey" ("tenant_id");
CREATE INDEX "tenants_member_user_id_bab66e1c" ON "tenants_member" ("user_id");
CREATE INDEX "tenants_member_tenant_id_5705973e" ON "tenants_member" ("tenant_id");
CREATE TABLE "django_admin_log" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "object_id" text NULL, "object_repr" varchar(200) NOT NULL, "action_flag" smallint unsigned NOT NULL CHECK ("action_flag" >= 0), "change_message" text NOT NULL, "content_type_id" integer NULL REFERENCES "django_content_type" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" bigint NOT NULL REFERENCES "tenants_user" ("id") DEFERRABLE INITIALLY DEFERRED, "action_time" datetime NOT NULL);
CREATE INDEX "django_admin_log_content_type_id_c4bce8eb" ON "django_admin_log" ("content_type_id");
CREATE INDEX "django_admin_log_user_id_c564eba6" ON "django_admin_log" ("user_id");
CREATE TABLE "django_content_type" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app_label" varchar(100) NOT NULL, "model" varchar(100) NOT NULL);
CREATE UNIQUE INDEX "django_content_type_app_label_model_76bd3d3b_uniq" ON "django_content_type" ("app_label", "model");
CREATE TABLE "auth_group_permissions" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "group_id" integer NOT NULL REFERENCES "auth_group" ("id") DEFERRABLE INITIALLY DEFERRED, "permission_id" integer NOT NULL REFERENCES "auth_permission" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE UNIQUE INDEX "auth_group_permissions_group_id_permission_id_0cd325b0_uniq" ON "auth_group_permissions" ("group_id", "permission_id");
CREATE INDEX "auth_group_permissions_group_id_b120cbf9" ON "auth_group_permissions" ("group_id");
CREATE INDEX "auth_group_permissions_permission_id_84c5c92e" ON "auth_group_permissions" ("permission_id");
CREATE TABLE "auth_permission" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "content_type_id" integer NOT NULL REFERENCES "django_content_type" ("id") DEFERRABLE INITIALLY DEFERRED, "codename" varchar(100) NOT NULL, "name" varchar(255) NOT NULL);
CREATE UNIQUE INDEX "auth_permission_content_type_id_codename_01ab375a_uniq" ON "auth_permission" ("content_type_id", "codename");
CREATE INDEX "auth_permission_content_type_id_2f476e4b" ON "auth_permission" ("content_type_id");
CREATE TABLE "auth_group" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(150) NOT NULL UNIQUE);
CREATE TABLE "channels_app_channelconfig_granted_to" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "channelconfig_id" bigint NOT NULL REFERENCES "channels_app_channelconfig" ("id") DEFERRABLE INITIALLY DEFERRED, "tenant_id" bigint NOT NULL REFERENCES "tenants_tenant" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "channels_app_whatsapppoll" ("config_id" bigint NOT NULL PRIMARY KEY REFERENCES "channels_app_channelconfig" ("id") DEFERRABLE INITIALLY DEFERRED, "seen" varchar(100) NOT NULL, "due_at" datetime NULL, "listed_at" datetime NULL, "lease_until" datetime NULL);
CREATE TABLE "channels_app_whatsapptemplate_granted_to" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "whatsapptemplate_id" bigint NOT NULL REFERENCES "channels_app_whatsapptemplate" ("id") DEFERRABLE INITIALLY DEFERRED, "tenant_id" bigint NOT NULL REFERENCES "tenants_tenant" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "channels_app_channelconfig" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(100) NOT NULL, "created_at" datetime NOT NULL, "updated_at" datetime NOT NULL, "channel" varchar(10) NOT NULL, "provider" varchar(50) NOT NULL, "settings" text NOT NULL, "source" varchar(200) NOT NULL, "app" varchar(100) NOT NULL, "rank" smallint NOT NULL, "active" bool NOT NULL, "paused" bool NOT NULL, "max_in_flight" integer unsigned NOT NULL CHECK ("max_in_flight" >= 0), "rate_limit" text NULL CHECK ((JSON_VALID("rate_limit") OR "rate_limit" IS NULL)), "retry" text NOT NULL CHECK ((JSON_VALID("retry") OR "retry" IS NULL)), "status_events" text NOT NULL CHECK ((JSON_VALID("status_events") OR "status_events" IS NULL)), "revision" bigint NOT NULL, "callback_id" char(32) NOT NULL UNIQUE, "problem" text NOT NULL, "problem_at" datetime NULL, "alerted_at" datetime NULL, "tenant_id" bigint NULL REFERENCES "tenants_tenant" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "channelconfig_key_once" UNIQUE ("tenant_id", "key"));
CREATE UNIQUE INDEX "channels_app_channelconfig_granted_to_channelconfig_id_tenant_id_a6e4a995_uniq" ON "channels_app_channelconfig_granted_to" ("channelconfig_id", "tenant_id");
CREATE INDEX "channels_app_channelconfig_granted_to_channelconfig_id_b9091490" ON "channels_app_channelconfig_granted_to" ("channelconfig_id");
CREATE INDEX "channels_app_channelconfig_granted_to_tenant_id_9bcaabc7" ON "channels_app_channelconfig_granted_to" ("tenant_id");
CREATE UNIQUE INDEX "channels_app_whatsapptemplate_granted_to_whatsapptemplate_id_tenant_id_9cd62cdb_uniq" ON "channels_app_whatsapptemplate_granted_to" ("whatsapptemplate_id", "tenant_id");
CREATE INDEX "channels_app_whatsapptemplate_granted_to_whatsapptemplate_id_ed1ede7b" ON "channels_app_whatsapptemplate_granted_to" ("whatsapptemplate_id");
CREATE INDEX "channels_app_whatsapptemplate_granted_to_tenant_id_525ea401" ON "channels_app_whatsapptemplate_granted_to" ("tenant_id");
CREATE INDEX "channels_app_channelconfig_tenant_id_35464936" ON "channels_app_channelconfig" ("tenant_id");
CREATE UNIQUE INDEX "channelconfig_shared_key_once" ON "channels_app_channelconfig" ("key") WHERE "tenant_id" IS NULL;
CREATE TABLE "channels_app_whatsapptemplate" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(100) NOT NULL, "created_at" datetime NOT NULL, "updated_at" datetime NOT NULL, "category" varchar(20) NOT NULL, "default_locale" varchar(35) NOT NULL, "content" text NOT NULL CHECK ((JSON_VALID("content") OR "content" IS NULL)), "tenant_id" bigint NULL REFERENCES "tenants_tenant" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "whatsapptemplate_key_once" UNIQUE ("tenant_id", "key"));
CREATE INDEX "channels_app_whatsapptemplate_tenant_id_56e8b4bf" ON "channels_app_whatsapptemplate" ("tenant_id");
CREATE UNIQUE INDEX "whatsapptemplate_shared_key_once" ON "channels_app_whatsapptemplate" ("key") WHERE "tenant_id" IS NULL;
CREATE TABLE "channels_app_whatsappapproval" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "language" varchar(35) NOT NULL, "account" varchar(200) NOT NULL, "status" varchar(20) NOT NULL, "reason" text NOT NULL, "name" varchar(512) NOT NULL, "provider_id" varchar(100) NOT NULL, "wording" text NOT NULL CHECK ((JSON_VALID("wording") OR "wording" IS NULL)), "by_hand" bool NOT NULL, "updated_at" datetime NOT NULL, "config_id" bigint NOT NULL REFERENCES "channels_app_channelconfig" ("id") DEFERRABLE INITIALLY DEFERRED, "template_id" bigint NOT NULL REFERENCES "channels_app_whatsapptemplate" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "approval_once" UNIQUE ("template_id", "config_id", "language"));
CREATE INDEX "channels_app_whatsappapproval_config_id_3cd72bd7" ON "channels_app_whatsappapproval" ("config_id");
CREATE INDEX "channels_app_whatsappapproval_template_id_4c9884dd" ON "channels_app_whatsappapproval" ("template_id");
CREATE TABLE "notifications_allowance" ("config_id" bigint NOT NULL PRIMARY KEY, "grants" text NOT NULL);
CREATE TABLE "notifications_event" ("id" char(32) NOT NULL PRIMARY KEY, "entrance" varchar(10) NOT NULL, "type" varchar(200) NOT NULL, "source" varchar(200) NOT NULL, "data" text NOT NULL, "options" text NOT NULL, "message" text NOT NULL, "size" integer unsigned NOT NULL CHECK ("size" >= 0), "priority" smallint NOT NULL, "send_at" datetime NULL, "sensitive" bool NOT NULL, "erased" bool NOT NULL, "status" varchar(10) NOT NULL, "reason" varchar(50) NOT NULL, "decisions" text NOT NULL, "created_at" datetime NOT NULL, "tenant_id" bigint NOT NULL);
CREATE TABLE "notifications_feed" ("tenant_id" bigint NOT NULL PRIMARY KEY, "head" bigint NOT NULL);
CREATE TABLE "notifications_heartbeat" ("id" char(32) NOT NULL PRIMARY KEY, "role" varchar(10) NOT NULL, "queues" text NOT NULL, "seen_at" datetime NOT NULL);
CREATE TABLE "notifications_tally" ("key" varchar(64) NOT NULL PRIMARY KEY, "passed" text NOT NULL, "expires_at" datetime NOT NULL);
CREATE TABLE "notifications_attempt" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "number" integer NOT NULL, "config" varchar(100) NOT NULL, "provider" varchar(50) NOT NULL, "shared" bool NOT NULL, "outcome" varchar(20) NOT NULL, "detail" text NOT NULL, "request" text NOT NULL, "reply" text NOT NULL, "started_at" datetime NOT NULL, "seconds" real NOT NULL, "tenant_id" bigint NOT NULL, "delivery_id" char(32) NOT NULL);
CREATE TABLE "notifications_erasure" ("event_id" char(32) NOT NULL PRIMARY KEY);
CREATE TABLE "notifications_attachment" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "filename" varchar(255) NOT NULL, "content_type" varchar(255) NOT NULL, "content" BLOB NOT NULL, "event_id" char(32) NOT NULL REFERENCES "notifications_event" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "notifications_expansion" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "rule" text NOT NULL, "topics" text NOT NULL, "skip" text NOT NULL, "after" bigint NOT NULL, "priority" smallint NOT NULL, "turn_at" datetime NOT NULL, "event_id" char(32) NOT NULL, "tenant_id" bigint NOT NULL);
CREATE TABLE "notifications_inbox" ("recipient_id" bigint NOT NULL PRIMARY KEY, "unread_count" bigint NOT NULL, "changed" bigint NOT NULL, "marked" bigint DEFAULT 0 NOT NULL);
CREATE TABLE "notifications_lane" ("key" varchar(60) NOT NULL PRIMARY KEY, "channel" varchar(10) NOT NULL, "due_at" datetime NULL, "in_flight" integer NOT NULL, "turn_at" datetime DEFAULT '2000-01-01 00:00:00' NOT NULL, "failures" integer DEFAULT 0 NOT NULL, "trouble" varchar(20) DEFAULT '' NOT NULL, "detail" text DEFAULT '' NOT NULL, "troubled_at" datetime DEFAULT '2000-01-01 00:00:00' NOT NULL, "held_until" datetime DEFAULT '2000-01-01 00:00:00' NOT NULL, "limited_until" datetime DEFAULT '2000-01-01 00:00:00' NOT NULL, "version" bigint DEFAULT 0 NOT NULL, "diverts" bool DEFAULT 0 NOT NULL, "config_id" bigint NULL, "tenant_id" bigint NOT NULL);
CREATE INDEX "notifications_tally_expires_at_09af7b18" ON "notifications_tally" ("expires_at");
CREATE INDEX "notifications_attempt_delivery_id_18dba30b" ON "notifications_attempt" ("delivery_id");
CREATE INDEX "notifications_attachment_event_id_ac925681" ON "notifications_attachment" ("event_id");
CREATE INDEX "notifications_expansion_event_id_3b02a12b" ON "notifications_expansion" ("event_id");
CREATE INDEX "notifications_lane_channel_c5d0a4ba" ON "notifications_lane" ("channel");
CREATE INDEX "notifications_lane_config_id_1ad78e28" ON "notifications_lane" ("config_id");
CREATE INDEX "notifications_lane_tenant_id_24d9c883" ON "notifications_lane" ("tenant_id");
CREATE TABLE "notifications_delivery" ("id" char(32) NOT NULL PRIMARY KEY, "recipient" varchar(200) NULL, "person" text NOT NULL, "channel" varchar(10) NOT NULL, "address" varchar(1024) NOT NULL, "step" text NOT NULL, "size" integer unsigned NOT NULL CHECK ("size" >= 0), "config" varchar(100) NOT NULL, "pinned" bool DEFAULT 0 NOT NULL, "priority" smallint NOT NULL, "status" varchar(10) NOT NULL, "reason" varchar(50) NOT NULL, "detail" text NOT NULL, "due_at" datetime NOT NULL, "expires_at" datetime NULL, "digest_key" varchar(64) NULL, "claim" bigint NULL, "holds_slot" bool DEFAULT 0 NOT NULL, "lease_until" datetime NULL, "cancelling" bool DEFAULT 0 NOT NULL, "attempt_count" integer DEFAULT 0 NOT NULL, "spent" integer DEFAULT 0 NOT NULL, "content" text NULL, "provider_id" varchar(300) NULL, "created_at" datetime NOT NULL, "ended_at" datetime NULL, "tenant_id" bigint NOT NULL, "event_id" char(32) NOT NULL, "lane_id" varchar(60) NOT NULL, "notification_id" char(32) NOT NULL);
CREATE TABLE "notifications_receipt" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "provider_id" varchar(300) NOT NULL, "named_id" char(32) NULL, "fingerprint" varchar(64) NOT NULL UNIQUE, "status" varchar(20) NOT NULL, "address" varchar(1024) NOT NULL, "detail" text NOT NULL, "suppress" varchar(20) NOT NULL, "due_at" datetime NULL, "created_at" datetime NOT NULL, "config_id" bigint NULL REFERENCES "channels_app_channelconfig" ("id") DEFERRABLE INITIALLY DEFERRED, "delivery_id" char(32) NULL);
CREATE TABLE "notifications_rollup" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "hour" datetime NOT NULL, "channel" varchar(10) NOT NULL, "status" varchar(10) NOT NULL, "reason" varchar(50) NOT NULL, "within_ms" integer NOT NULL, "count" bigint NOT NULL, "folded" bool NOT NULL, "amends" bool DEFAULT 0 NOT NULL, "tenant_id" bigint NOT NULL);
CREATE TABLE "notifications_searchblock" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "oldest" char(32) NOT NULL, "newest" char(32) NOT NULL, "terms" text NOT NULL, "tenant_id" bigint NOT NULL);
CREATE TABLE "notifications_searchentry" ("id" char(32) NOT NULL PRIMARY KEY, "block" bigint NOT NULL, "words" text NOT NULL, "tenant_id" bigint NOT NULL);
CREATE TABLE "notifications_searchnote" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "ids" text NOT NULL, "size" integer NOT NULL, "if_missing" bool NOT NULL, "due_at" datetime NOT NULL, "tenant_id" bigint NOT NULL);
CREATE TABLE "notifications_template_granted_to" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "template_id" bigint NOT NULL REFERENCES "notifications_template" ("id") DEFERRABLE INITIALLY DEFERRED, "tenant_id" bigint NOT NULL REFERENCES "tenants_tenant" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "notifications_templateversion" ("id" char(32) NOT NULL PRIMARY KEY, "version" integer unsigned NOT NULL CHECK ("version" >= 0), "layout" varchar(100) NULL, "default_locale" varchar(35) NOT NULL, "content" text NOT NULL, "created_at" datetime NOT NULL, "template_id" bigint NULL REFERENCES "notifications_template" ("id") DEFERRABLE INITIALLY DEFERRED, "tenant_id" bigint NULL REFERENCES "tenants_tenant" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "notifications_total" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "channel" varchar(10) NOT NULL, "status" varchar(10) NOT NULL, "within_ms" integer NOT NULL, "count" bigint NOT NULL, CONSTRAINT "one_total" UNIQUE ("channel", "status", "within_ms"));
CREATE TABLE "notifications_upload" ("id" char(32) NOT NULL PRIMARY KEY, "kind" varchar(10) NOT NULL, "filename" varchar(255) NOT NULL, "options" text NOT NULL, "pin" text NOT NULL, "status" varchar(10) NOT NULL, "detail" text NOT NULL, "columns" text NOT NULL, "rows" integer unsigned NOT NULL CHECK ("rows" >= 0), "bad" integer unsigned NOT NULL CHECK ("bad" >= 0), "processed" integer unsigned NOT NULL CHECK ("processed" >= 0), "created" integer unsigned NOT NULL CHECK ("created" >= 0), "updated" integer unsigned NOT NULL CHECK ("updated" >= 0), "cancelled" integer unsigned NOT NULL CHECK ("cancelled" >= 0), "checked_to" integer unsigned NOT NULL CHECK ("checked_to" >= 0), "processed_to" integer unsigned NOT NULL CHECK ("processed_to" >= 0), "turn_at" datetime NULL, "lease_until" datetime NULL, "openings" smallint unsigned NOT NULL CHECK ("openings" >= 0), "created_at" datetime NOT NULL, "ended_at" datetime NULL, "tenant_id" bigint NOT NULL REFERENCES "tenants_tenant" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "notifications_uploadbatch" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "event_ids" text NOT NULL, "upload_id" char(32) NOT NULL REFERENCES "notifications_upload" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "notifications_uploadpiece" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "content" BLOB NOT NULL, "upload_id" char(32) NOT NULL REFERENCES "notifications_upload" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "notifications_bulkjob" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "action" varchar(10) NOT NULL, "filters" text NOT NULL, "current_template" bool NOT NULL, "actor" varchar(300) NOT NULL, "status" varchar(10) NOT NULL, "detail" text NOT NULL, "total" integer unsigned NULL CHECK ("total" >= 0), "done" integer unsigned NOT NULL CHECK ("done" >= 0), "in_flight" integer unsigned NOT NULL CHECK ("in_flight" >= 0), "reached" char(32) NULL, "created_at" datetime NOT NULL, "turn_at" datetime NOT NULL, "ended_at" datetime NULL, "tenant_id" bigint NOT NULL REFERENCES "tenants_tenant" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "notifications_dailycount" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "channel" varchar(10) NOT NULL, "used" integer NOT NULL, "until" datetime NOT NULL, "version" bigint NOT NULL, "cap" integer NOT NULL, "ordinary_cap" integer NOT NULL, "alerted_at" datetime NULL, "tenant_id" bigint NOT NULL, CONSTRAINT "one_count" UNIQUE ("tenant_id", "channel"));
CREATE INDEX "event_of_tenant" ON "notifications_event" ("tenant_id", "id");
CREATE INDEX "event_unrouted" ON "notifications_event" ("tenant_id", "priority", "id") WHERE "status" = 'received';
CREATE INDEX "event_to_erase" ON "notifications_event" ("id") WHERE (NOT "erased" AND "sensitive");
CREATE INDEX "expansion_in_turn" ON "notifications_expansion" ("tenant_id", "priority", "turn_at");
CREATE TABLE "notifications_idempotencykey" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(400) NOT NULL, "fingerprint" varchar(64) NOT NULL, "event_ids" text NOT NULL, "created_at" datetime NOT NULL, "tenant_id" bigint NOT NULL, CONSTRAINT "idempotent_once" UNIQUE ("tenant_id", "key"));
CREATE INDEX "notifications_receipt_config_id_de64ca82" ON "notifications_receipt" ("config_id");
CREATE INDEX "notifications_receipt_delivery_id_a8eda420" ON "notifications_receipt" ("delivery_id");
CREATE UNIQUE INDEX "notifications_template_granted_to_template_id_tenant_id_6169cb66_uniq" ON "notifications_template_granted_to" ("template_id", "tenant_id");
CREATE INDEX "notifications_template_granted_to_template_id_2bf85d2d" ON "notifications_template_granted_to" ("template_id");
CREATE INDEX "notifications_template_granted_to_tenant_id_17242167" ON "notifications_template_granted_to" ("tenant_id");
CREATE INDEX "notifications_templateversion_template_id_22584e1a" ON "notifications_templateversion" ("template_id");
CREATE INDEX "notifications_templateversion_tenant_id_1e8e4ba6" ON "notifications_templateversion" ("tenant_id");
CREATE INDEX "notifications_upload_tenant_id_cd92d87e" ON "notifications_upload" ("tenant_id");
CREATE INDEX "notifications_uploadbatch_upload_id_e1e0dd32" ON "notifications_uploadbatch" ("upload_id");
CREATE INDEX "notifications_uploadpiece_upload_id_751ea8ae" ON "notifications_uploadpiece" ("upload_id");
CREATE INDEX "notifications_bulkjob_tenant_id_f61c0e7b" ON "notifications_bulkjob" ("tenant_id");
CREATE INDEX "bulk_job_running" ON "notifications_bulkjob" ("turn_at") WHERE "status" = 'running';
CREATE INDEX "notifications_idempotencykey_created_at_a141d9a5" ON "notifications_idempotencykey" ("created_at");
CREATE TABLE "notifications_recipient" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(200) NOT NULL, "email" varchar(254) NOT NULL, "phone" varchar(16) NOT NULL, "name" varchar(200) NOT NULL, "locale" varchar(35) NOT NULL, "timezone" varchar(64) NOT NULL, "data" text NOT NULL, "quiet_hours" text NOT NULL, "preferences" text NOT NULL, "created_at" datetime NOT NULL, "tenant_id" bigint NOT NULL REFERENCES "tenants_tenant" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "recipient_once" UNIQUE ("tenant_id", "key"));
CREATE INDEX "recipient_of_tenant" ON "notifications_recipient" ("tenant_id", "id");
CREATE INDEX "recipient_by_email" ON "notifications_recipient" ((LOWER("email")));
CREATE INDEX "recipient_by_phone" ON "notifications_recipient" ("phone");
CREATE TABLE "notifications_device" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "token" varchar(1024) NOT NULL, "platform" varchar(10) NOT NULL, "app" varchar(100) NOT NULL, "created_at" datetime NOT NULL, "tenant_id" bigint NOT NULL REFERENCES "tenants_tenant" ("id") DEFERRABLE INITIALLY DEFERRED, "recipient_id" bigint NOT NULL REFERENCES "notifications_recipient" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "device_once" UNIQUE ("tenant_id", "token"));
CREATE INDEX "notifications_device_recipient_id_54e7c706" ON "notifications_device" ("recipient_id");
CREATE INDEX "delivery_of_tenant" ON "notifications_delivery" ("tenant_id", "id");
CREATE INDEX "delivery_of_event" ON "notifications_delivery" ("event_id", "notification_id");
CREATE INDEX "delivery_by_status" ON "notifications_delivery" ("tenant_id", "status", "notification_id");
CREATE INDEX "delivery_of_recipient" ON "notifications_delivery" ("tenant_id", "recipient", "id") WHERE "recipient" IS NOT NULL;
CREATE INDEX "delivery_due" ON "notifications_delivery" ("priority", "lane_id", "due_at") WHERE "status" = 'pending';
CREATE INDEX "delivery_leased" ON "notifications_delivery" ("lease_until") WHERE "status" = 'sending';
CREATE INDEX "delivery_expiring" ON "notifications_delivery" ("expires_at") WHERE ("expires_at" IS NOT NULL AND "status" = 'pending');
CREATE INDEX "delivery_failed" ON "notifications_delivery" ("tenant_id", "id") WHERE "status" = 'failed';
CREATE INDEX "delivery_at_provider" ON "notifications_delivery" ("provider_id") WHERE "provider_id" IS NOT NULL;
CREATE UNIQUE INDEX "one_open_digest" ON "notifications_delivery" ("digest_key") WHERE ("digest_key" IS NOT NULL AND "status" = 'pending');
CREATE TABLE "notifications_preferences" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "address" varchar(254) NOT NULL, "preferences" text NOT NULL, "tenant_id" bigint NOT NULL REFERENCES "tenants_tenant" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "chosen_once" UNIQUE ("tenant_id", "address"));
CREATE INDEX "receipt_due" ON "notifications_receipt" ("due_at") WHERE "due_at" IS NOT NULL;
CREATE INDEX "rollup_of_tenant" ON "notifications_rollup" ("tenant_id", "hour");
CREATE INDEX "rollup_unfolded" ON "notifications_rollup" ("id") WHERE NOT "folded";
CREATE UNIQUE INDEX "rolled_up_once" ON "notifications_rollup" ("hour", "tenant_id", "channel", "status", "reason", "within_ms") WHERE "folded";
CREATE TABLE "notifications_rule" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(100) NOT NULL, "event_type" varchar(200) NOT NULL, "source" varchar(200) NOT NULL, "condition" text NOT NULL, "to" text NOT NULL, "category" varchar(100) NOT NULL, "required" bool NOT NULL, "priority" smallint NULL, "ttl" integer unsigned NULL CHECK ("ttl" >= 0), "steps" text NOT NULL, "active" bool NOT NULL, "created_at" datetime NOT NULL, "updated_at" datetime NOT NULL, "tenant_id" bigint NOT NULL REFERENCES "tenants_tenant" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "rule_key_once" UNIQUE ("tenant_id", "key"));
CREATE INDEX "notifications_rule_tenant_id_d0355c85" ON "notifications_rule" ("tenant_id");
CREATE INDEX "search_block_in_time" ON "notifications_searchblock" ("tenant_id", "newest", "oldest");
CREATE INDEX "search_entry_of_block" ON "notifications_searchentry" ("tenant_id", "block");
CREATE INDEX "search_note_due" ON "notifications_searchnote" ("due_at");
CREATE INDEX "search_note_of_tenant" ON "notifications_searchnote" ("tenant_id", "id");
CREATE TABLE "notifications_source" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(100) NOT NULL, "kind" varchar(10) NOT NULL, "secret" text NOT NULL, "previous_secret" text NOT NULL, "previous_secret_until" datetime NULL, "created_at" datetime NOT NULL, "updated_at" datetime NOT NULL, "tenant_id" bigint NOT NULL REFERENCES "tenants_tenant" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "source_key_once" UNIQUE ("tenant_id", "key"));
CREATE INDEX "notifications_source_tenant_id_1b04cba5" ON "notifications_source" ("tenant_id");
CREATE TABLE "notifications_suppression" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "channel" varchar(10) NOT NULL, "address" varchar(1024) NOT NULL, "reason" varchar(20) NOT NULL, "detail" text NOT NULL, "created_at" datetime NOT NULL, "tenant_id" bigint NOT NULL REFERENCES "tenants_tenant" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "suppression_once" UNIQUE ("tenant_id", "channel", "address", "reason"));
CREATE TABLE "notifications_template" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(100) NOT NULL, "created_at" datetime NOT NULL, "updated_at" datetime NOT NULL, "layout" varchar(100) NULL, "default_locale" varchar(35) NOT NULL, "content" text NOT NULL, "version" integer unsigned NOT NULL CHECK ("version" >= 0), "version_id" char(32) NOT NULL, "tenant_id" bigint NULL REFERENCES "tenants_tenant" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "template_key_once" UNIQUE ("tenant_id", "key"));
CREATE INDEX "notifications_template_tenant_id_92e4ab80" ON "notifications_template" ("tenant_id");
CREATE UNIQUE INDEX "template_shared_key_once" ON "notifications_template" ("key") WHERE "tenant_id" IS NULL;
CREATE TABLE "notifications_topic" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(100) NOT NULL, "at_most" integer NOT NULL, "created_at" datetime NOT NULL, "tenant_id" bigint NOT NULL REFERENCES "tenants_tenant" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "topic_key_once" UNIQUE ("tenant_id", "key"));
CREATE TABLE "notifications_subscription" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "recipient_id" bigint NOT NULL, "topic_id" bigint NOT NULL, CONSTRAINT "subscribed_once" UNIQUE ("topic_id", "recipient_id"));
CREATE INDEX "notifications_subscription_recipient_id_b5a21dfd" ON "notifications_subscription" ("recipient_id");
CREATE INDEX "upload_busy" ON "notifications_upload" ("turn_at") WHERE "turn_at" IS NOT NULL;
CREATE TABLE "notifications_uploadrow" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "number" integer unsigned NOT NULL CHECK ("number" >= 0), "key" varchar(200) NULL, "value" text NULL, "errors" text NULL, "upload_id" char(32) NOT NULL, CONSTRAINT "upload_row_once" UNIQUE ("upload_id", "number"));
CREATE INDEX "upload_row_key" ON "notifications_uploadrow" ("key", "upload_id") WHERE "key" IS NOT NULL;
CREATE INDEX "upload_row_bad" ON "notifications_uploadrow" ("upload_id", "number") WHERE "errors" IS NOT NULL;
CREATE TABLE "notifications_notification" ("id" char(32) NOT NULL PRIMARY KEY, "rule" varchar(100) NOT NULL, "audience" varchar(300) NOT NULL, "recipient" varchar(200) NULL, "category" varchar(100) NOT NULL, "created_at" datetime NOT NULL, "read_at" datetime NULL, "inbox_state" varchar(10) NULL, "inbox_delivery_id" char(32) NULL, "arrival" bigint NULL, "arrived_at" datetime NULL, "event_id" char(32) NOT NULL, "tenant_id" bigint NOT NULL, "inbox_id" bigint NULL, CONSTRAINT "notified_once" UNIQUE ("event_id", "rule", "audience"));
CREATE INDEX "notification_of_tenant" ON "notifications_notification" ("tenant_id", "id");
CREATE INDEX "notification_in_inbox" ON "notifications_notification" ("inbox_id", "inbox_state", "arrival") WHERE "inbox_id" IS NOT NULL;
CREATE INDEX "notification_in_category" ON "notifications_notification" ("inbox_id", "category", "inbox_state", "arrival") WHERE ("category" > '' AND "inbox_id" IS NOT NULL);
CREATE INDEX "notification_in_feed" ON "notifications_notification" ("tenant_id", "arrival") WHERE "arrival" IS NOT NULL;
CREATE VIRTUAL TABLE notifications_searchtext USING fts5(terms,
        content=notifications_searchblock, content_rowid=id, detail=none, columnsize=0,
        tokenize="ascii tokenchars '_'");
CREATE TRIGGER search_block_added AFTER INSERT ON notifications_searchblock BEGIN
        INSERT INTO notifications_searchtext (rowid, terms) VALUES (new.id, new.terms); END;
CREATE TRIGGER search_block_deleted AFTER DELETE ON notifications_searchblock BEGIN
        INSERT INTO notifications_searchtext (notifications_searchtext, rowid, terms)
        VALUES ('delete', old.id, old.terms); END;
CREATE TABLE "notifications_digestentry" ("id" char(32) NOT NULL PRIMARY KEY, "step_index" smallint NOT NULL, "joins_at" datetime NOT NULL, "expires_at" datetime NULL, "draft" text NOT NULL, "delivery_id" char(32) NULL, "tenant_id" bigint NOT NULL, "event_id" char(32) NOT NULL, "notification_id" char(32) NOT NULL, "cancelled" bool DEFAULT 0 NOT NULL);
CREATE INDEX "entry_of_event" ON "notifications_digestentry" ("event_id", "notification_id");
CREATE INDEX "entry_of_notification" ON "notifications_digestentry" ("tenant_id", "notification_id");
CREATE INDEX "entry_of_delivery" ON "notifications_digestentry" ("delivery_id", "id");
CREATE INDEX "entry_unjoined" ON "notifications_digestentry" ("joins_at") WHERE "delivery_id" IS NULL;
CREATE TABLE "django_session" ("session_key" varchar(40) NOT NULL PRIMARY KEY, "session_data" text NOT NULL, "expire_date" datetime NOT NULL);
CREATE INDEX "django_session_expire_date_a5c62663" ON "django_session" ("expire_date");
INSERT INTO "auth_permission" VALUES(1,1,'add_logentry','Can add log entry');
INSERT INTO "auth_permission" VALUES(2,1,'change_logentry','Can change log entry');
INSERT INTO "auth_permission" VALUES(3,1,'delete_logentry','Can delete log entry');
INSERT INTO "auth_permission" VALUES(4,1,'view_logentry','Can view log entry');
INSERT INTO "auth_permission" VALUES(5,2,'add_permission','Can add permission');
INSERT INTO "auth_permission" VALUES(6,2,'change_permission','Can change permission');
INSERT INTO "auth_permission" VALUES(7,2,'delete_permission','Can delete permission');
INSERT INTO "auth_permission" VALUES(8,2,'view_permission','Can view permission');
INSERT INTO "auth_permission" VALUES(9,3,'add_group','Can add group');
INSERT INTO "auth_permission" VALUES(10,3,'change_group','Can change group');
INSERT INTO "auth_permission" VALUES(11,3,'delete_group','Can delete group');
INSERT INTO "auth_permission" VALUES(12,3,'view_group','Can view group');
INSERT INTO "auth_permission" VALUES(13,4,'add_contenttype','Can add content type');
INSERT INTO "auth_permission" VALUES(14,4,'change_contenttype','Can change content type');
INSERT INTO "auth_permission" VALUES(15,4,'delete_contenttype','Can delete content type');
INSERT INTO "auth_permission" VALUES(16,4,'view_contenttype','Can view content type');
INSERT INTO "auth_permission" VALUES(17,5,'add_session','Can add session');
INSERT INTO "auth_permission" VALUES(18,5,'change_session','Can change session');
INSERT INTO "auth_permission" VALUES(19,5,'delete_session','Can delete session');
INSERT INTO "auth_permission" VALUES(20,5,'view_session','Can view session');
INSERT INTO "auth_permission" VALUES(21,6,'add_user','Can add user');
INSERT INTO "auth_permission" VALUES(22,6,'change_user','Can change user');
INSERT INTO "auth_permission" VALUES(23,6,'delete_user','Can delete user');
INSERT INTO "auth_permission" VALUES(24,6,'view_user','Can view user');
INSERT INTO "auth_permission" VALUES(25,7,'add_tenant','Can add tenant');
INSERT INTO "auth_permission" VALUES(26,7,'change_tenant','Can change tenant');
INSERT INTO "auth_permission" VALUES(27,7,'delete_tenant','Can delete tenant');
INSERT INTO "auth_permission" VALUES(28,7,'view_tenant','Can view tenant');
INSERT INTO "auth_permission" VALUES(29,8,'add_tries','Can add tries');
INSERT INTO "auth_permission" VALUES(30,8,'change_tries','Can change tries');
INSERT INTO "auth_permission" VALUES(31,8,'delete_tries','Can delete tries');
INSERT INTO "auth_permission" VALUES(32,8,'view_tries','Can view tries');
INSERT INTO "auth_permission" VALUES(33,9,'add_auditentry','Can add audit entry');
INSERT INTO "auth_permission" VALUES(34,9,'change_auditentry','Can change audit entry');
INSERT INTO "auth_permission" VALUES(35,9,'delete_auditentry','Can delete audit entry');
INSERT INTO "auth_permission" VALUES(36,9,'view_auditentry','Can view audit entry');
INSERT INTO "auth_permission" VALUES(37,10,'add_apikey','Can add API key');
INSERT INTO "auth_permission" VALUES(38,10,'change_apikey','Can change API key');
INSERT INTO "auth_permission" VALUES(39,10,'delete_apikey','Can delete API key');
INSERT INTO "auth_permission" VALUES(40,10,'view_apikey','Can view API key');
INSERT INTO "auth_permission" VALUES(41,11,'add_member','Can add member');
INSERT INTO "auth_permission" VALUES(42,11,'change_member','Can change member');
INSERT INTO "auth_permission" VALUES(43,11,'delete_member','Can delete member');
INSERT INTO "auth_permission" VALUES(44,11,'view_member','Can view member');
INSERT INTO "auth_permission" VALUES(45,12,'add_channelconfig','Can add channel config');
INSERT INTO "auth_permission" VALUES(46,12,'change_channelconfig','Can change channel config');
INSERT INTO "auth_permission" VALUES(47,12,'delete_channelconfig','Can delete channel config');
INSERT INTO "auth_permission" VALUES(48,12,'view_channelconfig','Can view channel config');
INSERT INTO "auth_permission" VALUES(49,13,'add_whatsapppoll','Can add WhatsApp poll');
INSERT INTO "auth_permission" VALUES(50,13,'change_whatsapppoll','Can change WhatsApp poll');
INSERT INTO "auth_permission" VALUES(51,13,'delete_whatsapppoll','Can delete WhatsApp poll');
INSERT INTO "auth_permission" VALUES(52,13,'view_whatsapppoll','Can view WhatsApp poll');
INSERT INTO "auth_permission" VALUES(53,14,'add_whatsapptemplate','Can add WhatsApp template');
INSERT INTO "auth_permission" VALUES(54,14,'change_whatsapptemplate','Can change WhatsApp template');
INSERT INTO "auth_permission" VALUES(55,14,'delete_whatsapptemplate','Can delete WhatsApp template');
INSERT INTO "auth_permission" VALUES(56,14,'view_whatsapptemplate','Can view WhatsApp template');
INSERT INTO "auth_permission" VALUES(57,15,'add_whatsappapproval','Can add WhatsApp approval');
INSERT INTO "auth_permission" VALUES(58,15,'change_whatsappapproval','Can change WhatsApp approval');
INSERT INTO "auth_permission" VALUES(59,15,'delete_whatsappapproval','Can delete WhatsApp approval');
INSERT INTO "auth_permission" VALUES(60,15,'view_whatsappapproval','Can view WhatsApp approval');
INSERT INTO "auth_permission" VALUES(61,16,'add_allowance','Can add allowance');
INSERT INTO "auth_permission" VALUES(62,16,'change_allowance','Can change allowance');
INSERT INTO "auth_permission" VALUES(63,16,'delete_allowance','Can delete allowance');
INSERT INTO "auth_permission" VALUES(64,16,'view_allowance','Can view allowance');
INSERT INTO "auth_permission" VALUES(65,17,'add_event','Can add event');
INSERT INTO "auth_permission" VALUES(66,17,'change_event','Can change event');
INSERT INTO "auth_permission" VALUES(67,17,'delete_event','Can delete event');
INSERT INTO "auth_permission" VALUES(68,17,'view_event','Can view event');
INSERT INTO "auth_permission" VALUES(69,18,'add_feed','Can add feed');
INSERT INTO "auth_permission" VALUES(70,18,'change_feed','Can change feed');
INSERT INTO "auth_permission" VALUES(71,18,'delete_feed','Can delete feed');
INSERT INTO "auth_permission" VALUES(72,18,'view_feed','Can view feed');
INSERT INTO "auth_permission" VALUES(73,19,'add_heartbeat','Can add heartbeat');
INSERT INTO "auth_permission" VALUES(74,19,'change_heartbeat','Can change heartbeat');
INSERT INTO "auth_permission" VALUES(75,19,'delete_heartbeat','Can delete heartbeat');
INSERT INTO "auth_permission" VALUES(76,19,'view_heartbeat','Can view heartbeat');
INSERT INTO "auth_permission" VALUES(77,20,'add_recipient','Can add recipient');
INSERT INTO "auth_permission" VALUES(78,20,'change_recipient','Can change recipient');
INSERT INTO "auth_permission" VALUES(79,20,'delete_recipient','Can delete recipient');
INSERT INTO "auth_permission" VALUES(80,20,'view_recipient','Can view recipient');
INSERT INTO "auth_permission" VALUES(81,21,'add_tally','Can add tally');
INSERT INTO "auth_permission" VALUES(82,21,'change_tally','Can change tally');
INSERT INTO "auth_permission" VALUES(83,21,'delete_tally','Can delete tally');
INSERT INTO "auth_permission" VALUES(84,21,'view_tally','Can view tally');
INSERT INTO "auth_permission" VALUES(85,22,'add_delivery','Can add delivery');
INSERT INTO "auth_permission" VALUES(86,22,'change_delivery','Can change delivery');
INSERT INTO "auth_permission" VALUES(87,22,'delete_delivery','Can delete delivery');
INSERT INTO "auth_permission" VALUES(88,22,'view_delivery','Can view delivery');
INSERT INTO "auth_permission" VALUES(89,23,'add_attempt','Can add attempt');
INSERT INTO "auth_permission" VALUES(90,23,'change_attempt','Can change attempt');
INSERT INTO "auth_permission" VALUES(91,23,'delete_attempt','Can delete attempt');
INSERT INTO "auth_permission" VALUES(92,23,'view_attempt','Can view attempt');
INSERT INTO "auth_permission" VALUES(93,24,'add_erasure','Can add erasure');
INSERT INTO "auth_permission" VALUES(94,24,'change_erasure','Can change erasure');
INSERT INTO "auth_permission" VALUES(95,24,'delete_erasure','Can delete erasure');
INSERT INTO "auth_permission" VALUES(96,24,'view_erasure','Can view erasure');
INSERT INTO "auth_permission" VALUES(97,25,'add_attachment','Can add attachment');
INSERT INTO "auth_permission" VALUES(98,25,'change_attachment','Can change attachment');
INSERT INTO "auth_permission" VALUES(99,25,'delete_attachment','Can delete attachment');
INSERT INTO "auth_permission" VALUES(100,25,'view_attachment','Can view attachment');
INSERT INTO "auth_permission" VALUES(101,26,'add_expansion','Can add expansion');
INSERT INTO "auth_permission" VALUES(102,26,'change_expansion','Can change expansion');
INSERT INTO "auth_permission" VALUES(103,26,'delete_expansion','Can delete expansion');
INSERT INTO "auth_permission" VALUES(104,26,'view_expansion','Can view expansion');
INSERT INTO "auth_permission" VALUES(105,27,'add_idempotencykey','Can add idempotency key');
INSERT INTO "auth_permission" VALUES(106,27,'change_idempotencykey','Can change idempotency key');
INSERT INTO "auth_permission" VALUES(107,27,'delete_idempotencykey','Can delete idempotency key');
INSERT INTO "auth_permission" VALUES(108,27,'view_idempotencykey','Can view idempotency key');
INSERT INTO "auth_permission" VALUES(109,28,'add_inbox','Can add inbox');
INSERT INTO "auth_permission" VALUES(110,28,'change_inbox','Can change inbox');
INSERT INTO "auth_permission" VALUES(111,28,'delete_inbox','Can delete inbox');
INSERT INTO "auth_permission" VALUES(112,28,'view_inbox','Can view inbox');
INSERT INTO "auth_permission" VALUES(113,29,'add_device','Can add device');
INSERT INTO "auth_permission" VALUES(114,29,'change_device','Can change device');
INSERT INTO "auth_permission" VALUES(115,29,'delete_device','Can delete device');
INSERT INTO "auth_permission" VALUES(116,29,'view_device','Can view device');
INSERT INTO "auth_permission" VALUES(117,30,'add_lane','Can add lane');
INSERT INTO "auth_permission" VALUES(118,30,'change_lane','Can change lane');
INSERT INTO "auth_permission" VALUES(119,30,'delete_lane','Can delete lane');
INSERT INTO "auth_permission" VALUES(120,30,'view_lane','Can view lane');
INSERT INTO "auth_permission" VALUES(121,31,'add_notification','Can add notification');
INSERT INTO "auth_permission" VALUES(122,31,'change_notification','Can change notification');
INSERT INTO "auth_permission" VALUES(123,31,'delete_notification','Can delete notification');
INSERT INTO "auth_permission" VALUES(124,31,'view_notification','Can view notification');
INSERT INTO "auth_permission" VALUES(125,32,'add_digestentry','Can add digest entry');
INSERT INTO "auth_permission" VALUES(126,32,'change_digestentry','Can change digest entry');
INSERT INTO "auth_permission" VALUES(127,32,'delete_digestentry','Can delete digest entry');
INSERT INTO "auth_permission" VALUES(128,32,'view_digestentry','Can view digest entry');
INSERT INTO "auth_permission" VALUES(129,33,'add_preferences','Can add preferences');
INSERT INTO "auth_permission" VALUES(130,33,'change_preferences','Can change preferences');
INSERT INTO "auth_permission" VALUES(131,33,'delete_preferences','Can delete preferences');
INSERT INTO "auth_permission" VALUES(132,33,'view_preferences','Can view preferences');
INSERT INTO "auth_permission" VALUES(133,34,'add_receipt','Can add receipt');
INSERT INTO "auth_permission" VALUES(134,34,'change_receipt','Can change receipt');
INSERT INTO "auth_permission" VALUES(135,34,'delete_receipt','Can delete receipt');
INSERT INTO "auth_permission" VALUES(136,34,'view_receipt','Can view receipt');
INSERT INTO "auth_permission" VALUES(137,35,'add_rollup','Can add rollup');
INSERT INTO "auth_permission" VALUES(138,35,'change_rollup','Can change rollup');
INSERT INTO "auth_permission" VALUES(139,35,'delete_rollup','Can delete rollup');
INSERT INTO "auth_permission" VALUES(140,35,'view_rollup','Can view rollup');
INSERT INTO "auth_permission" VALUES(141,36,'add_rule','Can add rule');
INSERT INTO "auth_permission" VALUES(142,36,'change_rule','Can change rule');
INSERT INTO "auth_permission" VALUES(143,36,'delete_rule','Can delete rule');
INSERT INTO "auth_permission" VALUES(144,36,'view_rule','Can view rule');
INSERT INTO "auth_permission" VALUES(145,37,'add_searchblock','Can add search block');
INSERT INTO "auth_permission" VALUES(146,37,'change_searchblock','Can change search block');
INSERT INTO "auth_permission" VALUES(147,37,'delete_searchblock','Can delete search block');
INSERT INTO "auth_permission" VALUES(148,37,'view_searchblock','Can view search block');
INSERT INTO "auth_permission" VALUES(149,38,'add_searchentry','Can add search entry');
INSERT INTO "auth_permission" VALUES(150,38,'change_searchentry','Can change search entry');
INSERT INTO "auth_permission" VALUES(151,38,'delete_searchentry','Can delete search entry');
INSERT INTO "auth_permission" VALUES(152,38,'view_searchentry','Can view search entry');
INSERT INTO "auth_permission" VALUES(153,39,'add_searchnote','Can add search note');
INSERT INTO "auth_permission" VALUES(154,39,'change_searchnote','Can change search note');
INSERT INTO "auth_permission" VALUES(155,39,'delete_searchnote','Can delete search note');
INSERT INTO "auth_permission" VALUES(156,39,'view_searchnote','Can view search note');
INSERT INTO "auth_permission" VALUES(157,40,'add_source','Can add source');
INSERT INTO "auth_permission" VALUES(158,40,'change_source','Can change source');
INSERT INTO "auth_permission" VALUES(159,40,'delete_source','Can delete source');
INSERT INTO "auth_permission" VALUES(160,40,'view_source','Can view source');
INSERT INTO "auth_permission" VALUES(161,41,'add_suppression','Can add suppression');
INSERT INTO "auth_permission" VALUES(162,41,'change_suppression','Can change suppression');
INSERT INTO "auth_permission" VALUES(163,41,'delete_suppression','Can delete suppression');
INSERT INTO "auth_permission" VALUES(164,41,'view_suppression','Can view suppression');
INSERT INTO "auth_permission" VALUES(165,42,'add_template','Can add template');
INSERT INTO "auth_permission" VALUES(166,42,'change_template','Can change template');
INSERT INTO "auth_permission" VALUES(167,42,'delete_template','Can delete template');
INSERT INTO "auth_permission" VALUES(168,42,'view_template','Can view template');
INSERT INTO "auth_permission" VALUES(169,43,'add_templateversion','Can add template version');
INSERT INTO "auth_permission" VALUES(170,43,'change_templateversion','Can change template version');
INSERT INTO "auth_permission" VALUES(171,43,'delete_templateversion','Can delete template version');
INSERT INTO "auth_permission" VALUES(172,43,'view_templateversion','Can view template version');
INSERT INTO "auth_permission" VALUES(173,44,'add_topic','Can add topic');
INSERT INTO "auth_permission" VALUES(174,44,'change_topic','Can change topic');
INSERT INTO "auth_permission" VALUES(175,44,'delete_topic','Can delete topic');
INSERT INTO "auth_permission" VALUES(176,44,'view_topic','Can view topic');
INSERT INTO "auth_permission" VALUES(177,45,'add_subscription','Can add subscription');
INSERT INTO "auth_permission" VALUES(178,45,'change_subscription','Can change subscription');
INSERT INTO "auth_permission" VALUES(179,45,'delete_subscription','Can delete subscription');
INSERT INTO "auth_permission" VALUES(180,45,'view_subscription','Can view subscription');
INSERT INTO "auth_permission" VALUES(181,46,'add_total','Can add total');
INSERT INTO "auth_permission" VALUES(182,46,'change_total','Can change total');
INSERT INTO "auth_permission" VALUES(183,46,'delete_total','Can delete total');
INSERT INTO "auth_permission" VALUES(184,46,'view_total','Can view total');
INSERT INTO "auth_permission" VALUES(185,47,'add_upload','Can add upload');
INSERT INTO "auth_permission" VALUES(186,47,'change_upload','Can change upload');
INSERT INTO "auth_permission" VALUES(187,47,'delete_upload','Can delete upload');
INSERT INTO "auth_permission" VALUES(188,47,'view_upload','Can view upload');
INSERT INTO "auth_permission" VALUES(189,48,'add_uploadbatch','Can add upload batch');
INSERT INTO "auth_permission" VALUES(190,48,'change_uploadbatch','Can change upload batch');
INSERT INTO "auth_permission" VALUES(191,48,'delete_uploadbatch','Can delete upload batch');
INSERT INTO "auth_permission" VALUES(192,48,'view_uploadbatch','Can view upload batch');
INSERT INTO "auth_permission" VALUES(193,49,'add_uploadpiece','Can add upload piece');
INSERT INTO "auth_permission" VALUES(194,49,'change_uploadpiece','Can change upload piece');
INSERT INTO "auth_permission" VALUES(195,49,'delete_uploadpiece','Can delete upload piece');
INSERT INTO "auth_permission" VALUES(196,49,'view_uploadpiece','Can view upload piece');
INSERT INTO "auth_permission" VALUES(197,50,'add_uploadrow','Can add upload row');
INSERT INTO "auth_permission" VALUES(198,50,'change_uploadrow','Can change upload row');
INSERT INTO "auth_permission" VALUES(199,50,'delete_uploadrow','Can delete upload row');
INSERT INTO "auth_permission" VALUES(200,50,'view_uploadrow','Can view upload row');
INSERT INTO "auth_permission" VALUES(201,51,'add_bulkjob','Can add bulk job');
INSERT INTO "auth_permission" VALUES(202,51,'change_bulkjob','Can change bulk job');
INSERT INTO "auth_permission" VALUES(203,51,'delete_bulkjob','Can delete bulk job');
INSERT INTO "auth_permission" VALUES(204,51,'view_bulkjob','Can view bulk job');
INSERT INTO "auth_permission" VALUES(205,52,'add_dailycount','Can add daily count');
INSERT INTO "auth_permission" VALUES(206,52,'change_dailycount','Can change daily count');
INSERT INTO "auth_permission" VALUES(207,52,'delete_dailycount','Can delete daily count');
INSERT INTO "auth_permission" VALUES(208,52,'view_dailycount','Can view daily count');
INSERT INTO "channels_app_channelconfig" VALUES(1,'capture-email','2027-01-04 19:06:12.011754','2027-01-04 19:06:12.011776','email','capture','gAAAAABrO-2k7EF4Og08wI2hI8V9tzBGdMTi8011fxE5J0u9LABesNhdC_1R7x0QxuN4SbQEw1njCUcIJEVsVXuqjnazPvd2PQ==','','',0,1,0,100,NULL,'{}','[]',611963940029218377,'0197c345b6934411aef791402fe205c6','',NULL,NULL,1);
INSERT INTO "channels_app_channelconfig" VALUES(2,'capture-sms','2027-01-04 19:06:12.014851','2027-01-04 19:06:12.014869','sms','capture','gAAAAABrO-2kHeUBOoLAr_FvIJr_k_1Dy9YbmUi8eybJlHFfZq-eaP-MxtkgVg-HHoUp9ZlX9X9Swkl2-5EJooDcHoWvafzNDQ==','','',0,1,0,100,NULL,'{}','[]',1788741162100806788,'cd7ea933d05f4a548ee67446a7b339dc','',NULL,NULL,1);
INSERT INTO "channels_app_channelconfig" VALUES(3,'capture-push','2027-01-04 19:06:12.017021','2027-01-04 19:06:12.017038','push','capture','gAAAAABrO-2ki0HBF6hZT1Wo_ZvkT2k2J5nrsYHXys6zrANYwkFRNmYMlX-oA6iwdPOGQkPK5vXFE56mJM99hOmP1mdd4UA8mQ==','','',0,1,0,100,NULL,'{}','[]',4079804567762775349,'f8c45ba36418474b96fd8bb46c6a2581','',NULL,NULL,1);
INSERT INTO "channels_app_channelconfig" VALUES(4,'capture-whatsapp','2027-01-04 19:06:12.018968','2027-01-04 19:06:12.018985','whatsapp','capture','gAAAAABrO-2k3veVr6j_O89q9VG9H9VfIGEA5Uk3yOYwJVu6JfoHyBUws7RVaaYbfeJRdlmEIuaBRejd6Ww1B2OPc_hKd3V9sg==','','',0,1,0,100,NULL,'{}','[]',498922155868977143,'3732adf3c8774fee98e4c8d31b2cd771','',NULL,NULL,1);
INSERT INTO "channels_app_channelconfig" VALUES(5,'capture-webhook','2027-01-04 19:06:12.020943','2027-01-04 19:06:12.020959','webhook','capture','gAAAAABrO-2kT5-z8R-Y6K8rFiudCQjhtxAfXXK6zCs9XX1NBaS-GBZ-ZTBvWVDorDmRNAKwCvEsBAeYs4xJKPdrH9kwVMm6_Q==','','',0,1,0,100,NULL,'{}','[]',2649569168458946373,'5777d1d068184828b72b0551426502ec','',NULL,NULL,1);
INSERT INTO "channels_app_channelconfig" VALUES(6,'capture-chat','2027-01-04 19:06:12.023003','2027-01-04 19:06:12.023019','chat','capture','gAAAAABrO-2kNXVd0TmtXeuYvYN5GGUTpbj-i5oXy9PisrfgEtmO4XglcEgEX_zYjGOW5u9bKEKzVImIvl89PiMhZJKEnf6aVg==','','',0,1,0,100,NULL,'{}','[]',608100457766389798,'314b105e162c409cb6501de50f79214d','',NULL,NULL,1);
INSERT INTO "channels_app_channelconfig" VALUES(7,'email','2027-01-04 19:06:13.476533','2027-01-04 19:06:13.476563','email','postmark','gAAAAABrO-2lCtViyGVaTYYVnB9nr5FRRnEDcPVTxbySmAA9w82bhhBVS6SfX6xiSTWhApFL1ihEwPmm15G3mpjrN4uhzIfuVK9BSTN3MllZsfovSaAmcLkwhPvfetwlmmYuSDUrJxiFthof65xEukD3xW9I5hXP_0PZZ-wYYF3A-JAaeQDhLrTBQy2BJgEFhpNnVv5kKePeX6DqMnHGDJyaPUuv9kMpjI4xlbN-dY3W_LA0s7lQ9wnLiGfOulQHSyTkmaTjOOr8jUWwGqrzyMfTjy5f6-Dr7_Q7MIwYAnB4kTGynLvi3Yc=','','',0,1,0,100,'{"count": 100, "seconds": 1}','{}','[]',4555524561688034456,'f497fe4db0944f4babec2492e1b7abcc','',NULL,NULL,2);
INSERT INTO "channels_app_channelconfig" VALUES(8,'webhook','2027-01-04 19:06:13.482395','2027-01-04 19:06:13.482414','webhook','webhook','gAAAAABrO-2lxw2nbI6zGu5XUtXjj2nJ_y0KcF9lPdZYh1GUmMxOky7AJJTiKRrBbN3ryQDWxJY4nN2Icf69hVR7TM40Y9HqPQu2mg7QRIh39N3WFUE78dRPJfgNP2vA_XuMNCL9Fz8bNmZ4HamzTU7jnHNGSi2gksCbIYpDhkuTJzaXWrq-q4QVuZXRTCtACZHO03MdZ2Zn','','',0,1,0,100,NULL,'{}','[]',276405854839921897,'0c593015b6f249e38e0277d86562f4ef','',NULL,NULL,2);
INSERT INTO "channels_app_channelconfig" VALUES(9,'common','2027-01-04 19:06:13.502794','2027-01-04 19:06:13.502812','sms','capture','gAAAAABrO-2ltQGV-5Msusc371FVrJhEVGpywnGRu2GdI2-UD_-3zbPO9MRKYJFQharKqcVwq1VQeMsMkhfqqj890_qjAbC_-A==','','',0,1,0,100,NULL,'{}','[]',251153336688595290,'0e3da702d0ab46a081c30aa3c60330bf','',NULL,NULL,NULL);
INSERT INTO "channels_app_channelconfig" VALUES(10,'email','2027-01-04 19:06:15.338900','2027-01-04 19:06:15.338922','email','smtp','gAAAAABrO-2n7GElfmQIs1bBPfojXmcLn5hs_Xy9dQFgmymj1fhwcymZkU4vFXB9eCeUeja9H9YScHJ6dksG-Q0mnBbrxoUuxJq5ETauZo-cqZDKNyq3o4FyVM6WRu0iYLQ8My01tOCpJLd_A486vIn1G06JsInf_Ys2WBjHLxudMQOkEohFBwlO-oh0Q1bs1Vb5S85sf7rVd_ClE-7xhm7vR6zjnQm6GcauQrGRSTj0Ao95e8bnYvr5vqLY0ldV3P4s0rfzeFni_trRgIdE_2rxJHq0mnmKQA==','','',0,1,0,8,NULL,'{}','[]',1110408431491590252,'63fd9eadfb6c40e0abd7ede323d1b6f7','',NULL,NULL,3);
INSERT INTO "channels_app_channelconfig" VALUES(11,'webhook','2027-01-04 19:06:15.344785','2027-01-04 19:06:15.344807','webhook','webhook','gAAAAABrO-2noVxywwicjs-e6yb_EifJWhUPIU5DUYezrAAskuuWn050eoVk5Q4HZlf2QqEhV-O8N_P9K2mYrobUC-I3JeezxYqpPRlp9GyDOpJeh76udxCfEjSfpeB1TaQ5kfUOzBrRJSlomwqY0W9RziVNWhJTvlj7A_5KWngWuZoWXs2DDOpkGmzyI686djsZ8rZZicc3','','',0,1,0,100,NULL,'{}','[]',2110832408357844506,'ab4aefb897d941d5bc0b80203af34f52','',NULL,NULL,3);
INSERT INTO "channels_app_channelconfig" VALUES(12,'whatsapp','2027-01-04 19:06:15.351413','2027-01-04 19:06:15.351437','whatsapp','meta','gAAAAABrO-2nX-DUGPHBRZbu2y4rYkiBxOEP9MGyc0LErxUWyIam9u2OTI5T1R8TAsWxHEHOdn-AsUWbnfEbOmezKa1zqfYLxmWo_5_CUzpXJ4sIpyLj4qrXIaup3I13laan8Bln-pWvZakWX3Z3AcxEr9MvTG0YKZPUFQspLH21DWBSwX3VwGy0Y7TVCGwSQTvzGpnzYnhQ5dbmx7G1_VhoHjM0qnapuTnqJ5cRoQ1a9gm_fZHBXeV3IeSWEEgLsV4wFmIOj8klnGRfOLp9MZK1PaZnE58MFQOr9BGUogyPyEJ4bJ89Cf5ORpno2JxdC8POLldKl05eZ0qaczfMlCGTfH5TrdrNMJLaDLVmfT6EzJBL1WGhMJo=','','',0,1,0,100,NULL,'{}','[]',324196690694706788,'5b8a727ccc8d41fda330a949615f6a75','',NULL,NULL,3);
INSERT INTO "channels_app_channelconfig_granted_to" VALUES(1,9,2);
INSERT INTO "channels_app_whatsappapproval" VALUES(1,'en','meta:102290129340398','approved','','shipped','','{"body": "Order {{1}} is on its way.", "examples": {"1": "1"}}',1,'2027-01-04 19:06:15.359531',12,2);
INSERT INTO "channels_app_whatsapppoll" VALUES(12,'421443417260318309 324196690694706788 2027-01-04 19:06:13.518335+00:00',NULL,NULL,NULL);
INSERT INTO "channels_app_whatsapptemplate" VALUES(1,'common','2027-01-04 19:06:13.518304','2027-01-04 19:06:13.518335','utility','en','{"en": {"body": "Hello from us."}}',NULL);
INSERT INTO "channels_app_whatsapptemplate" VALUES(2,'shipped','2027-01-04 19:06:15.358451','2027-01-04 19:06:15.358472','utility','en','{"en": {"body": "Order {{1}} is on its way.", "examples": {"1": "1"}}}',3);
INSERT INTO "channels_app_whatsapptemplate_granted_to" VALUES(1,1,2);
INSERT INTO "django_content_type" VALUES(1,'admin','logentry');
INSERT INTO "django_content_type" VALUES(2,'auth','permission');
INSERT INTO "django_content_type" VALUES(3,'auth','group');
INSERT INTO "django_content_type" VALUES(4,'contenttypes','contenttype');
INSERT INTO "django_content_type" VALUES(5,'sessions','session');
INSERT INTO "django_content_type" VALUES(6,'tenants','user');
INSERT INTO "django_content_type" VALUES(7,'tenants','tenant');
INSERT INTO "django_content_type" VALUES(8,'tenants','tries');
INSERT INTO "django_content_type" VALUES(9,'tenants','auditentry');
INSERT INTO "django_content_type" VALUES(10,'tenants','apikey');
INSERT INTO "django_content_type" VALUES(11,'tenants','member');
INSERT INTO "django_content_type" VALUES(12,'channels_app','channelconfig');
INSERT INTO "django_content_type" VALUES(13,'channels_app','whatsapppoll');
INSERT INTO "django_content_type" VALUES(14,'channels_app','whatsapptemplate');
INSERT INTO "django_content_type" VALUES(15,'channels_app','whatsappapproval');
INSERT INTO "django_content_type" VALUES(16,'notifications','allowance');
INSERT INTO "django_content_type" VALUES(17,'notifications','event');
INSERT INTO "django_content_type" VALUES(18,'notifications','feed');
INSERT INTO "django_content_type" VALUES(19,'notifications','heartbeat');
INSERT INTO "django_content_type" VALUES(20,'notifications','recipient');
INSERT INTO "django_content_type" VALUES(21,'notifications','tally');
INSERT INTO "django_content_type" VALUES(22,'notifications','delivery');
INSERT INTO "django_content_type" VALUES(23,'notifications','attempt');
INSERT INTO "django_content_type" VALUES(24,'notifications','erasure');
INSERT INTO "django_content_type" VALUES(25,'notifications','attachment');
INSERT INTO "django_content_type" VALUES(26,'notifications','expansion');
INSERT INTO "django_content_type" VALUES(27,'notifications','idempotencykey');
INSERT INTO "django_content_type" VALUES(28,'notifications','inbox');
INSERT INTO "django_content_type" VALUES(29,'notifications','device');
INSERT INTO "django_content_type" VALUES(30,'notifications','lane');
INSERT INTO "django_content_type" VALUES(31,'notifications','notification');
INSERT INTO "django_content_type" VALUES(32,'notifications','digestentry');
INSERT INTO "django_content_type" VALUES(33,'notifications','preferences');
INSERT INTO "django_content_type" VALUES(34,'notifications','receipt');
INSERT INTO "django_content_type" VALUES(35,'notifications','rollup');
INSERT INTO "django_content_type" VALUES(36,'notifications','rule');
INSERT INTO "django_content_type" VALUES(37,'notifications','searchblock');
INSERT INTO "django_content_type" VALUES(38,'notifications','searchentry');
INSERT INTO "django_content_type" VALUES(39,'notifications','searchnote');
INSERT INTO "django_content_type" VALUES(40,'notifications','source');
INSERT INTO "django_content_type" VALUES(41,'notifications','suppression');
INSERT INTO "django_content_type" VALUES(42,'notifications','template');
INSERT INTO "django_content_type" VALUES(43,'notifications','templateversion');
INSERT INTO "django_content_type" VALUES(44,'notifications','topic');
INSERT INTO "django_content_type" VALUES(45,'notifications','subscription');
INSERT INTO "django_content_type" VALUES(46,'notifications','total');
INSERT INTO "django_content_type" VALUES(47,'notifications','upload');
INSERT INTO "django_content_type" VALUES(48,'notifications','uploadbatch');
INSERT INTO "django_content_type" VALUES(49,'notifications','uploadpiece');
INSERT INTO "django_content_type" VALUES(50,'notifications','uploadrow');
INSERT INTO "django_content_type" VALUES(51,'notifications','bulkjob');
INSERT INTO "django_content_type" VALUES(52,'notifications','dailycount');
INSERT INTO "django_migrations" VALUES(1,'tenants','0001_initial','2027-01-04 19:06:09.094736');
INSERT INTO "django_migrations" VALUES(2,'contenttypes','0001_initial','2027-01-04 19:06:09.097129');
INSERT INTO "django_migrations" VALUES(3,'admin','0001_initial','2027-01-04 19:06:09.102684');
INSERT INTO "django_migrations" VALUES(4,'admin','0002_logentry_remove_auto_add','2027-01-04 19:06:09.107575');
INSERT INTO "django_migrations" VALUES(5,'admin','0003_logentry_add_action_flag_choices','2027-01-04 19:06:09.110332');
INSERT INTO "django_migrations" VALUES(6,'contenttypes','0002_remove_content_type_name','2027-01-04 19:06:09.121255');
INSERT INTO "django_migrations" VALUES(7,'auth','0001_initial','2027-01-04 19:06:09.136896');
INSERT INTO "django_migrations" VALUES(8,'auth','0002_alter_permission_name_max_length','2027-01-04 19:06:09.144052');
INSERT INTO "django_migrations" VALUES(9,'auth','0003_alter_user_email_max_length','2027-01-04 19:06:09.147119');
INSERT INTO "django_migrations" VALUES(10,'auth','0004_alter_user_username_opts','2027-01-04 19:06:09.150030');
INSERT INTO "django_migrations" VALUES(11,'auth','0005_alter_user_last_login_null','2027-01-04 19:06:09.152973');
INSERT INTO "django_migrations" VALUES(12,'auth','0006_require_contenttypes_0002','2027-01-04 19:06:09.153553');
INSERT INTO "django_migrations" VALUES(13,'auth','0007_alter_validators_add_error_messages','2027-01-04 19:06:09.157692');
INSERT INTO "django_migrations" VALUES(14,'auth','0008_alter_user_username_max_length','2027-01-04 19:06:09.160618');
INSERT INTO "django_migrations" VALUES(15,'auth','0009_alter_user_last_name_max_length','2027-01-04 19:06:09.163442');
INSERT INTO "django_migrations" VALUES(16,'auth','0010_alter_group_name_max_length','2027-01-04 19:06:09.170596');
INSERT INTO "django_migrations" VALUES(17,'auth','0011_update_proxy_permissions','2027-01-04 19:06:09.176632');
INSERT INTO "django_migrations" VALUES(18,'auth','0012_alter_user_first_name_max_length','2027-01-04 19:06:09.179509');
INSERT INTO "django_migrations" VALUES(19,'channels_app','0001_initial','2027-01-04 19:06:09.251619');
INSERT INTO "django_migrations" VALUES(20,'notifications','0001_initial','2027-01-04 19:06:11.381761');
INSERT INTO "django_migrations" VALUES(21,'notifications','0002_search_index','2027-01-04 19:06:11.412273');
INSERT INTO "django_migrations" VALUES(22,'notifications','0003_cancelled_digest_entries','2027-01-04 19:06:11.470437');
INSERT INTO "django_migrations" VALUES(23,'sessions','0001_initial','2027-01-04 19:06:11.473218');
INSERT INTO "django_session" VALUES('6b9722902a9270c95851787c1887fde66d35e4da','.eJxVizsOwyAQBe9CHVl8DAspc4b0aA1LsGKBZKCKcvfYUoqke5o382IeR89-NNr9GtmVCXb5ZQuGJ5Xz6FSw9DZhCHWcY6uPtbTpnvfa-0bx9lX_-owtH3GAaJPSQCBQWFAGnNVBuzQbK4SUiWaUMUVyCyjOzYERFjU7mwxPhOz9AclIN5o:1xknNk:alXVkc6u2dsS4FdeY0UNhBhO0Lgzhcm7kKq_GPy5ceo','2027-01-18 19:06:12.499951');
INSERT INTO "notifications_allowance" VALUES(9,'[]');
INSERT INTO "notifications_allowance" VALUES(7,'[[1799089574.933523,0],[1799089574.990212,1],[1799089575.088688,1],[1799089575.217981,1],[1799089575.307299,1]]');
INSERT INTO "notifications_attachment" VALUES(1,'all.bin','application/octet-stream',X'000102030405060708090A0B0C0D0E0F101112131415161718191A1B1C1D1E1F202122232425262728292A2B2C2D2E2F303132333435363738393A3B3C3D3E3F404142434445464748494A4B4C4D4E4F505152535455565758595A5B5C5D5E5F606162636465666768696A6B6C6D6E6F707172737475767778797A7B7C7D7E7F808182838485868788898A8B8C8D8E8F909192939495969798999A9B9C9D9E9FA0A1A2A3A4A5A6A7A8A9AAABACADAEAFB0B1B2B3B4B5B6B7B8B9BABBBCBDBEBFC0C1C2C3C4C5C6C7C8C9CACBCCCDCECFD0D1D2D3D4D5D6D7D8D9DADBDCDDDEDFE0E1E2E3E4E5E6E7E8E9EAEBECEDEEEFF0F1F2F3F4F5F6F7F8F9FAFBFCFDFEFF','01a2e21863f875ee9d6b7081eea1772f');
INSERT INTO "notifications_attempt" VALUES(1,1,'webhook','webhook',0,'temporary','The receiver answered HTTP 503.','POST http://127.0.0.1:33863
Content-Type: application/json
webhook-id: 01a2e218-501f-7124-b793-53cb37b55f87
webhook-timestamp: 1799089573
webhook-signature: [redacted]

{"id":"01a2e218-5015-73a8-9f96-c39108f7f751","type":"hooked","source":"","created_at":"2027-01-04T19:06:13.909529Z","data":{"price": 19.90, "huge": 1e400, "note": "nul \u0000 订单"}}','HTTP 503 Service Unavailable
Content-Length: 8
Content-Type: application/octet-stream
Date: Mon, 04 Jan 2027 19:06:13 GMT
Server: Python/3.11 aiohttp/3.14.5

busy � �','2027-01-04 19:06:13.926945',3.93146600000022772292e-02,2,'01a2e218501f7124b79353cb37b55f87');
INSERT INTO "notifications_attempt" VALUES(2,2,'webhook','webhook',0,'sent','','POST http://127.0.0.1:33863
Content-Type: application/json
webhook-id: 01a2e218-501f-7124-b793-53cb37b55f87
webhook-timestamp: 1799089574
webhook-signature: [redacted]

{"id":"01a2e218-5015-73a8-9f96-c39108f7f751","type":"hooked","source":"","created_at":"2027-01-04T19:06:13.909529Z","data":{"price": 19.90, "huge": 1e400, "note": "nul \u0000 订单"}}','HTTP 200 OK
Content-Length: 0
Date: Mon, 04 Jan 2027 19:06:14 GMT
Server: Python/3.11 aiohttp/3.14.5','2027-01-04 19:06:14.884216',1.16567000003442444722e-03,2,'01a2e218501f7124b79353cb37b55f87');
INSERT INTO "notifications_attempt" VALUES(3,1,'common','capture',1,'sent','','Capture sms to +14155550123','Kept, not sent','2027-01-04 19:06:14.920628',5.43200000038268626668e-05,2,'01a2e21853f9716bb7f6fd016d737210');
INSERT INTO "notifications_attempt" VALUES(4,1,'email','postmark',0,'bad_content','The provider answered HTTP 422: Forbidden attachment type. (ErrorCode 411)','POST http://127.0.0.1:34147/email
Content-Type: application/json
Accept: application/json
X-Postmark-Server-Token: [redacted]
Content-Length: 575

{"From": "Shop <shop@example.com>", "To": "buyer@example.com", "Subject": "Order 7 has shipped", "Headers": [{"Name": "List-Unsubscribe", "Value": "<http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwiY2F0ZWdvcmllcyIsIm9yZGVycyJd.kHTMqvRxhV1YmNbtTidg0QyByGgG6BDzHJoenCxj78o>"}, {"Name": "List-Unsubscribe-Post", "Value": "List-Unsubscribe=One-Click"}], "TextBody": "http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwiY2F0ZWdvcmllcyIsIm9yZGVycyJd.kHTMqvRxhV1YmNbtTidg0QyByGgG6BDzHJoenCxj78o", "Metadata": {"delivery_id": "01a2e218-544a-7690-a701-77da0668a5d7"}}','HTTP 422 Unprocessable Entity
Content-Type: application/json; charset=utf-8
Content-Length: 59
Date: Mon, 04 Jan 2027 19:06:15 GMT
Server: Python/3.11 aiohttp/3.14.5

{"ErrorCode": 411, "Message": "Forbidden attachment type."}','2027-01-04 19:06:14.999679',1.03391499999929692422e-02,2,'01a2e218544a7690a70177da0668a5d7');
INSERT INTO "notifications_attempt" VALUES(5,1,'email','postmark',0,'sent','','POST http://127.0.0.1:34147/email
Content-Type: application/json
Accept: application/json
X-Postmark-Server-Token: [redacted]
Content-Length: 575

{"From": "Shop <shop@example.com>", "To": "buyer@example.com", "Subject": "Order 8 has shipped", "Headers": [{"Name": "List-Unsubscribe", "Value": "<http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwiY2F0ZWdvcmllcyIsIm9yZGVycyJd.kHTMqvRxhV1YmNbtTidg0QyByGgG6BDzHJoenCxj78o>"}, {"Name": "List-Unsubscribe-Post", "Value": "List-Unsubscribe=One-Click"}], "TextBody": "http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwiY2F0ZWdvcmllcyIsIm9yZGVycyJd.kHTMqvRxhV1YmNbtTidg0QyByGgG6BDzHJoenCxj78o", "Metadata": {"delivery_id": "01a2e218-54a9-71b2-b9b1-179e8d5ead77"}}','HTTP 200 OK
Content-Type: application/json; charset=utf-8
Content-Length: 113
Date: Mon, 04 Jan 2027 19:06:15 GMT
Server: Python/3.11 aiohttp/3.14.5

{"ErrorCode": 0, "Message": "OK", "MessageID": "0d54fdce-071b-4ae5-a2df-d33a6250a7dd", "To": "buyer@example.com"}','2027-01-04 19:06:15.093255',3.24632999996765647666e-03,2,'01a2e21854a971b2b9b1179e8d5ead77');
INSERT INTO "notifications_attempt" VALUES(6,1,'email','postmark',0,'sent','','POST http://127.0.0.1:34147/email
Content-Type: application/json
Accept: application/json
X-Postmark-Server-Token: [redacted]
Content-Length: 575

{"From": "Shop <shop@example.com>", "To": "buyer@example.com", "Subject": "Order 9 has shipped", "Headers": [{"Name": "List-Unsubscribe", "Value": "<http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwiY2F0ZWdvcmllcyIsIm9yZGVycyJd.kHTMqvRxhV1YmNbtTidg0QyByGgG6BDzHJoenCxj78o>"}, {"Name": "List-Unsubscribe-Post", "Value": "List-Unsubscribe=One-Click"}], "TextBody": "http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwiY2F0ZWdvcmllcyIsIm9yZGVycyJd.kHTMqvRxhV1YmNbtTidg0QyByGgG6BDzHJoenCxj78o", "Metadata": {"delivery_id": "01a2e218-5527-70c5-b920-28ff93fbf705"}}','HTTP 200 OK
Content-Type: application/json; charset=utf-8
Content-Length: 113
Date: Mon, 04 Jan 2027 19:06:15 GMT
Server: Python/3.11 aiohttp/3.14.5

{"ErrorCode": 0, "Message": "OK", "MessageID": "655ab8b2-fe40-4715-a29b-62b5f4aaa6dc", "To": "buyer@example.com"}','2027-01-04 19:06:15.222414',3.30482999999048843165e-03,2,'01a2e218552770c5b92028ff93fbf705');
INSERT INTO "notifications_attempt" VALUES(7,1,'email','postmark',0,'sent','','POST http://127.0.0.1:34147/email
Content-Type: application/json
Accept: application/json
X-Postmark-Server-Token: [redacted]
Content-Length: 580

{"From": "Shop <shop@example.com>", "To": "leaver@example.com", "Subject": "Order 9 has shipped", "Headers": [{"Name": "List-Unsubscribe", "Value": "<http://tidings.example.com/preferences/WzIsImxlYXZlciIsIiIsImNhdGVnb3JpZXMiLCJvcmRlcnMiXQ.R-JET4VVby2IETVx-qOvuOIMgfYpP4rNQL_QBA4xYv8>"}, {"Name": "List-Unsubscribe-Post", "Value": "List-Unsubscribe=One-Click"}], "TextBody": "http://tidings.example.com/preferences/WzIsImxlYXZlciIsIiIsImNhdGVnb3JpZXMiLCJvcmRlcnMiXQ.R-JET4VVby2IETVx-qOvuOIMgfYpP4rNQL_QBA4xYv8", "Metadata": {"delivery_id": "01a2e218-5586-7223-8669-5f3cd877bacb"}}','HTTP 200 OK
Content-Type: application/json; charset=utf-8
Content-Length: 114
Date: Mon, 04 Jan 2027 19:06:15 GMT
Server: Python/3.11 aiohttp/3.14.5

{"ErrorCode": 0, "Message": "OK", "MessageID": "f9d34dbc-7518-45fc-9d0c-71f918876acf", "To": "leaver@example.com"}','2027-01-04 19:06:15.313552',3.39339999999310748535e-03,2,'01a2e2185586722386695f3cd877bacb');
INSERT INTO "notifications_attempt" VALUES(8,1,'email','smtp',0,'bad_content','The mail server answered the message with 554 5.6.0 Message refused','SMTP 127.0.0.1:36719 (none)
MAIL FROM:<hello@acme.example>
RCPT TO:<clerk@example.com>


From: Acme <hello@acme.example>
To: clerk@example.com
Subject: Replayed
Date: Mon, 04 Jan 2027 19:06:15 +0000
Message-ID: <01a2e218-5606-7214-910e-8d51aa7d5887@acme.example>
List-Unsubscribe: <http://tidings.example.com/preferences/WzMsImNsZXJrIiwiIiwicnVsZXMiLCJtYWlsZWQiXQ.KZuf4sX_olCLFvhEGg0AtEKXHUCPMt-_xQETCj8PxFY>
List-Unsubscribe-Post: List-Unsubscribe=One-Click
MIME-Version: 1.0','MAIL FROM:<hello@acme.example>: 250 OK
RCPT TO:<clerk@example.com>: 250 OK
DATA: 354 End data with <CR><LF>.<CR><LF>
Message: 554 5.6.0 Message refused','2027-01-04 19:06:15.439875',4.61881199999538694101e-02,3,'01a2e21856067214910e8d51aa7d5887');
INSERT INTO "notifications_attempt" VALUES(9,1,'email','smtp',0,'sent','','SMTP 127.0.0.1:36719 (none)
MAIL FROM:<hello@acme.example>
RCPT TO:<supplier@example.com>


From: Acme <hello@acme.example>
To: supplier@example.com
Subject: Uploaded
Date: Mon, 04 Jan 2027 19:06:15 +0000
Message-ID: <01a2e218-56be-7086-8147-99dfaebf1670@acme.example>
List-Unsubscribe: <http://tidings.example.com/preferences/WzMsIiIsInN1cHBsaWVyQGV4YW1wbGUuY29tIiwicnVsZXMiLCIoZGlyZWN0KSJd.6hhwGLg96OfTS76AYwRAvwv1fyMXEdDQ8wiMQ8zlddE>
List-Unsubscribe-Post: List-Unsubscribe=One-Click
MIME-Version: 1.0','MAIL FROM:<hello@acme.example>: 250 OK
RCPT TO:<supplier@example.com>: 250 OK
DATA: 354 End data with <CR><LF>.<CR><LF>
Message: 250 2.0.0 Queued','2027-01-04 19:06:15.623366',5.28209299999957693217e-02,3,'01a2e21856be7086814799dfaebf1670');
INSERT INTO "notifications_bulkjob" VALUES(1,'replay','{}',0,'operator@example.com','running','',NULL,0,0,NULL,'2027-01-04 19:06:18.704119','2027-01-04 19:06:18.704119',NULL,3);
INSERT INTO "notifications_dailycount" VALUES(1,'email',3,'2027-01-04 21:00:00',3438147862532964218,1000,900,NULL,2);
INSERT INTO "notifications_delivery" VALUES('01a2e2184ed6745ba17a54a80d006bc4','buyer','{}','in_app','buyer','{"channel":"in_app","template":"order","throttle":{"count":9,"seconds":86400},"rule":"shown","version":2,"version_id":"01a2e218-4e78-7352-8671-e547f100a280"}',29,'',0,1,'delivered','','','2027-01-04 19:06:13.875101',NULL,NULL,NULL,1,NULL,0,0,0,'{"subject":"Order 1 has shipped","text":"http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwicnVsZXMiLCJzaG93biJd.ue_Y997tgFH3kj_I5F23thFeXfaMv39SMh8HFHuNHi8"}',NULL,'2027-01-04 19:06:13.584823','2027-01-04 19:06:13.887140',2,'01a2e2184ec873fa853a5aad8ad96641','2:in_app:','01a2e2184ed4754bbe2f18994b42cd19');
INSERT INTO "notifications_delivery" VALUES('01a2e2184ef976928e8702f6dde71726','buyer','{}','in_app','buyer','{"channel":"in_app","template":"order","throttle":{"count":9,"seconds":86400},"rule":"shown","version":2,"version_id":"01a2e218-4e78-7352-8671-e547f100a280"}',29,'',0,1,'delivered','','','2027-01-04 19:06:13.624690',NULL,NULL,NULL,1,NULL,0,0,0,'{"subject":"Order 2 has shipped","text":"http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwicnVsZXMiLCJzaG93biJd.ue_Y997tgFH3kj_I5F23thFeXfaMv39SMh8HFHuNHi8"}',NULL,'2027-01-04 19:06:13.624690','2027-01-04 19:06:13.645501',2,'01a2e2184ef573cc843995fe6d36b1ea','2:in_app:','01a2e2184ef976928e8702f5df1c4e0e');
INSERT INTO "notifications_delivery" VALUES('01a2e2184f49758799293e36613d2e5a','buyer','{}','in_app','buyer','{"channel":"in_app","template":"order","throttle":{"count":9,"seconds":86400},"rule":"shown","version":2,"version_id":"01a2e218-4e78-7352-8671-e547f100a280"}',29,'',0,1,'delivered','','','2027-01-04 19:06:13.704837',NULL,NULL,NULL,1,NULL,0,0,0,'{"subject":"Order 3 has shipped","text":"http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwicnVsZXMiLCJzaG93biJd.ue_Y997tgFH3kj_I5F23thFeXfaMv39SMh8HFHuNHi8"}',NULL,'2027-01-04 19:06:13.704837','2027-01-04 19:06:13.718891',2,'01a2e2184f467530a311dd26ab1f069c','2:in_app:','01a2e2184f49758799293e357f24030f');
INSERT INTO "notifications_delivery" VALUES('01a2e2184f9a72fda3b7361f2c5ef1f5','buyer','{}','in_app','buyer','{"channel":"in_app","template":"order","throttle":{"count":9,"seconds":86400},"rule":"shown","version":2,"version_id":"01a2e218-4e78-7352-8671-e547f100a280"}',29,'',0,1,'delivered','','','2027-01-04 19:06:13.785924',NULL,NULL,NULL,1,NULL,0,0,0,'{"subject":"Order 4 has shipped","text":"http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwicnVsZXMiLCJzaG93biJd.ue_Y997tgFH3kj_I5F23thFeXfaMv39SMh8HFHuNHi8"}',NULL,'2027-01-04 19:06:13.785924','2027-01-04 19:06:13.808809',2,'01a2e2184f9675e0b727ba05585d0782','2:in_app:','01a2e2184f9a72fda3b7361e86d11307');
INSERT INTO "notifications_delivery" VALUES('01a2e218501f7124b79353cb37b55f87',NULL,'{}','webhook','http://127.0.0.1:33863','{"channel":"webhook","rule":"hooked"}',64,'webhook',0,1,'sent','','','2027-01-04 19:06:14.881824',NULL,NULL,NULL,1,NULL,0,2,1,NULL,NULL,'2027-01-04 19:06:13.912828','2027-01-04 19:06:14.885382',2,'01a2e218501573a89f96c39108f7f751','2:webhook:8','01a2e218501f7124b79353cac76c8b40');
INSERT INTO "notifications_delivery" VALUES('01a2e21853f9716bb7f6fd016d737210','buyer','{}','sms','+14155550123','{"channel":"sms","template":"common","rule":"texted","version":1,"version_id":"01a2e218-4e86-7532-b937-3a12a7379a15"}',35,'common',0,1,'sent','','','2027-01-04 19:06:14.903722',NULL,NULL,NULL,1,NULL,0,1,0,NULL,NULL,'2027-01-04 19:06:14.903722','2027-01-04 19:06:14.920682',2,'01a2e21853f47074baa75fc4ee49d09f','2:sms:9','01a2e21853f9716bb7f6fd009d37340c');
INSERT INTO "notifications_delivery" VALUES('01a2e218540d77a596fe5d4dff4c3d4a',NULL,'{"email":"gone@example.com"}','email','gone@example.com','{"channel":"email","template":"order","rule":"mailed","category":"orders","version":2,"version_id":"01a2e218-4e78-7352-8671-e547f100a280"}',50,'email',0,1,'skipped','suppressed','The address is on the suppression list (manual).','2027-01-04 19:06:14.925299',NULL,NULL,NULL,1,NULL,0,0,0,NULL,NULL,'2027-01-04 19:06:14.925299','2027-01-04 19:06:14.940886',2,'01a2e218540a708dab6dd135be0160cb','2:email:7','01a2e218540d77a596fe5d4cd82a38c1');
INSERT INTO "notifications_delivery" VALUES('01a2e218542b73879ea922cf75a4a9fc','buyer','{}','email','buyer@example.com','{"channel":"email","template":"order","rule":"mailed","category":"orders","version":2,"version_id":"01a2e218-4e78-7352-8671-e547f100a280"}',29,'email',0,1,'cancelled','cancelled','','2027-01-05 19:06:14.951805',NULL,NULL,NULL,0,NULL,0,0,0,NULL,NULL,'2027-01-04 19:06:14.955303','2027-01-04 19:06:14.976063',2,'01a2e21854287273b34f0af12b752981','2:email:7','01a2e218542b73879ea922ce4681f28b');
INSERT INTO "notifications_delivery" VALUES('01a2e218544a7690a70177da0668a5d7','buyer','{}','email','buyer@example.com','{"channel":"email","template":"order","rule":"mailed","category":"orders","version":2,"version_id":"01a2e218-4e78-7352-8671-e547f100a280"}',29,'email',0,1,'failed','bad_content','The provider answered HTTP 422: Forbidden attachment type. (ErrorCode 411)','2027-01-04 19:06:14.985158',NULL,NULL,NULL,1,NULL,0,1,0,'{"subject":"Order 7 has shipped","text":"http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwiY2F0ZWdvcmllcyIsIm9yZGVycyJd.kHTMqvRxhV1YmNbtTidg0QyByGgG6BDzHJoenCxj78o"}',NULL,'2027-01-04 19:06:14.985158','2027-01-04 19:06:15.010018',2,'01a2e21854467125b40a0d7071d1f209','2:email:7','01a2e218544a7690a70177d926f7664c');
INSERT INTO "notifications_delivery" VALUES('01a2e21854a971b2b9b1179e8d5ead77','buyer','{}','email','buyer@example.com','{"channel":"email","template":"order","rule":"mailed","category":"orders","version":2,"version_id":"01a2e218-4e78-7352-8671-e547f100a280"}',29,'email',0,1,'sent','','','2027-01-04 19:06:15.075892',NULL,NULL,NULL,1,NULL,0,1,0,'{"subject":"Order 8 has shipped","text":"http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwiY2F0ZWdvcmllcyIsIm9yZGVycyJd.kHTMqvRxhV1YmNbtTidg0QyByGgG6BDzHJoenCxj78o"}','0d54fdce-071b-4ae5-a2df-d33a6250a7dd','2027-01-04 19:06:15.075892','2027-01-04 19:06:15.096501',2,'01a2e218549b7232b1adf1ac5a4dc534','2:email:7','01a2e21854a971b2b9b1179d62f3a79b');
INSERT INTO "notifications_delivery" VALUES('01a2e218552770c5b92028ff93fbf705','buyer','{"email":"buyer@example.com"}','email','buyer@example.com','{"channel":"email","template":"order","rule":"mailed","category":"orders","version":2,"version_id":"01a2e218-4e78-7352-8671-e547f100a280"}',64,'email',0,1,'delivered','','','2027-01-04 19:06:15.206932',NULL,NULL,NULL,1,NULL,0,1,0,'{"subject":"Order 9 has shipped","text":"http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwiY2F0ZWdvcmllcyIsIm9yZGVycyJd.kHTMqvRxhV1YmNbtTidg0QyByGgG6BDzHJoenCxj78o"}','655ab8b2-fe40-4715-a29b-62b5f4aaa6dc','2027-01-04 19:06:15.206932','2027-01-04 19:06:15.225719',2,'01a2e218552470ed98537747f22ff562','2:email:7','01a2e218552770c5b92028fe71171424');
INSERT INTO "notifications_delivery" VALUES('01a2e2185586722386695f3cd877bacb','leaver','{"email":"leaver@example.com"}','email','leaver@example.com','{"channel":"email","template":"order","rule":"mailed","category":"orders","version":2,"version_id":"01a2e218-4e78-7352-8671-e547f100a280"}',66,'email',0,1,'bounced','hard_bounce','','2027-01-04 19:06:15.301806',NULL,NULL,NULL,1,NULL,0,1,0,'{"subject":"Order 9 has shipped","text":"http://tidings.example.com/preferences/WzIsImxlYXZlciIsIiIsImNhdGVnb3JpZXMiLCJvcmRlcnMiXQ.R-JET4VVby2IETVx-qOvuOIMgfYpP4rNQL_QBA4xYv8"}','f9d34dbc-7518-45fc-9d0c-71f918876acf','2027-01-04 19:06:15.301806','2027-01-04 19:06:15.316945',2,'01a2e21855837728bab14ca465a95d49','2:email:7','01a2e2185586722386695f3b96fef0c5');
INSERT INTO "notifications_delivery" VALUES('01a2e21856067214910e8d51aa7d5887','clerk','{}','email','clerk@example.com','{"channel":"email","template":"plain","rule":"mailed","version":1,"version_id":"01a2e218-55c8-74bc-a631-ab87455899f7"}',40,'email',0,1,'failed','bad_content','The mail server answered the message with 554 5.6.0 Message refused','2027-01-04 19:06:15.426385',NULL,NULL,NULL,1,NULL,0,1,0,'{"subject":"Replayed","text":"Hello\n\n-- \nUnsubscribe or manage preferences: http://tidings.example.com/preferences/WzMsImNsZXJrIiwiIiwicnVsZXMiLCJtYWlsZWQiXQ.KZuf4sX_olCLFvhEGg0AtEKXHUCPMt-_xQETCj8PxFY"}',NULL,'2027-01-04 19:06:15.426385','2027-01-04 19:06:15.486063',3,'01a2e218560075569bdf5ca5f203646c','3:email:10','01a2e2185604717ebda679de4d2b3a11');
INSERT INTO "notifications_delivery" VALUES('01a2e21856be7086814799dfaebf1670',NULL,'{"email":"supplier@example.com"}','email','supplier@example.com','{"channel":"email","template":"plain","version":1,"version_id":"01a2e218-55c8-74bc-a631-ab87455899f7"}',202,'email',0,2,'sent','','','2027-01-04 19:06:15.613239',NULL,NULL,NULL,1,NULL,0,1,0,'{"subject":"Uploaded","text":"Hello\n\n-- \nUnsubscribe or manage preferences: http://tidings.example.com/preferences/WzMsIiIsInN1cHBsaWVyQGV4YW1wbGUuY29tIiwicnVsZXMiLCIoZGlyZWN0KSJd.6hhwGLg96OfTS76AYwRAvwv1fyMXEdDQ8wiMQ8zlddE"}','<01a2e218-56be-7086-8147-99dfaebf1670@acme.example>','2027-01-04 19:06:15.613239','2027-01-04 19:06:15.676187',3,'01a2e21856b577948d6b7f7d6353ff9c','3:email:10','01a2e21856be7086814799de7f7e463b');
INSERT INTO "notifications_delivery" VALUES('01a2e21862e370d1b2ebe4874653a47c',NULL,'{}','webhook','http://127.0.0.1:33863','{"channel":"webhook","rule":"hooked"}',86,'webhook',0,1,'sending','','','2027-01-04 19:06:18.719639',NULL,NULL,1790101951548172736,1,'2027-01-04 19:06:26.731710',0,0,0,NULL,NULL,'2027-01-04 19:06:18.719639',NULL,3,'01a2e21862d476eab68434886a144084','3:webhook:11','01a2e21862e172e094d718dc4b685fc1');
INSERT INTO "notifications_delivery" VALUES('01a2e2186316750896c14993c1f39d6a','driver','{}','email','driver@example.com','{"channel":"email","template":"plain","rule":"mailed","version":1,"version_id":"01a2e218-55c8-74bc-a631-ab87455899f7"}',52,'email',0,1,'pending','','','2027-01-04 19:06:18.772062','2027-01-05 19:06:18.760066',NULL,NULL,0,NULL,0,0,0,NULL,NULL,'2027-01-04 19:06:18.772062',NULL,3,'01a2e2186308737591acf37cc8c539bd','3:email:10','01a2e2186316750896c14992851ea04d');
INSERT INTO "notifications_delivery" VALUES('01a2e218633770f18cb20030646a1a00','driver','{}','email','driver@example.com','{"channel":"email","template":"plain","rule":"mailed","version":1,"version_id":"01a2e218-55c8-74bc-a631-ab87455899f7"}',42,'email',0,1,'pending','','','2027-01-04 19:06:20.800829',NULL,NULL,NULL,0,NULL,0,0,0,NULL,NULL,'2027-01-04 19:06:18.807353',NULL,3,'01a2e2186332773e89021534e1d7f922','3:email:10','01a2e218633770f18cb2002fd7274fae');
INSERT INTO "notifications_delivery" VALUES('01a2e218634a74cf93bfb4f229287cea','driver','{}','email','driver@example.com','{"channel":"email","template":"plain","rule":"mailed","version":1,"version_id":"01a2e218-55c8-74bc-a631-ab87455899f7"}',40,'email',0,1,'pending','','','2027-01-11 19:06:18.822089',NULL,NULL,NULL,0,NULL,0,0,0,NULL,NULL,'2027-01-04 19:06:18.826559',NULL,3,'01a2e218634776859645cf8016727a24','3:email:10','01a2e218634a74cf93bfb4f1e56d5ad5');
INSERT INTO "notifications_delivery" VALUES('01a2e218636374c6b20049c8c962c676','driver','{}','in_app','driver','{"channel":"in_app","template":"plain","rule":"shown","version":1,"version_id":"01a2e218-55c8-74bc-a631-ab87455899f7"}',40,'',0,1,'pending','','','2027-01-04 19:06:18.851167',NULL,NULL,NULL,0,NULL,0,0,0,NULL,NULL,'2027-01-04 19:06:18.851167',NULL,3,'01a2e2186361706fad4ca6812b88c8d8','3:in_app:','01a2e218636374c6b20049c73c503ddd');
INSERT INTO "notifications_delivery" VALUES('01a2e218637472ca8f3dc37fa6ce2b86',NULL,'{"phone":"+14155550124"}','whatsapp','+14155550124','{"channel":"whatsapp","whatsapp_template":"shipped","parameters":{"body":{"1":"{{ data.order }}"}},"rule":"chatted"}',46,'whatsapp',0,1,'pending','','','2027-01-04 19:06:18.867806',NULL,NULL,NULL,0,NULL,0,0,0,NULL,NULL,'2027-01-04 19:06:18.867806',NULL,3,'01a2e218637071999675d1b13a541252','3:whatsapp:12','01a2e218637472ca8f3dc37e18f39189');
INSERT INTO "notifications_delivery" VALUES('01a2e218638073c58d39160c57fcfb31','packer','{}','email','packer@example.com','{"channel":"email","template":"listed","digest":{"window":1},"rule":"gathered","version":1,"version_id":"01a2e218-55ce-702a-978b-8e1454d37444"}',26,'email',0,1,'pending','digesting','It gathers further events until it is due.','2027-01-04 19:06:19.880422',NULL,'a30d9c95a59b4aaa4c31e1c77a717db0d46d0c7688fe970dfe1d6c67ce78b5d7',NULL,0,NULL,0,0,0,NULL,NULL,'2027-01-04 19:06:18.880422',NULL,3,'01a2e218637d70e5acbc30e142fcdcd6','3:email:10','01a2e218638073c58d39160b056440a3');
INSERT INTO "notifications_delivery" VALUES('01a2e21863d872078e1b98298e26523e','driver','{}','email','driver@example.com','{"channel":"email","template":"plain","rule":"mailed","version":1,"version_id":"01a2e218-55c8-74bc-a631-ab87455899f7"}',80,'email',0,1,'pending','','','2027-01-04 19:06:18.968025',NULL,NULL,NULL,0,NULL,0,0,0,NULL,NULL,'2027-01-04 19:06:18.968025',NULL,3,'01a2e21863d47094a4bd9b85ff1a2f17','3:email:10','01a2e21863d872078e1b9828f3521dc2');
INSERT INTO "notifications_device" VALUES(1,'device-1','web','','2027-01-04 19:06:13.562501',2,1);
INSERT INTO "notifications_digestentry" VALUES('01a2e21863817109bc159e64ba7c975f',0,'2027-01-04 19:06:18.880422',NULL,'','01a2e218638073c58d39160c57fcfb31',3,'01a2e218637d70e5acbc30e142fcdcd6','01a2e218638073c58d39160b056440a3',0);
INSERT INTO "notifications_digestentry" VALUES('01a2e218638f716b9273730dfb4d725c',0,'2027-01-04 19:06:18.893978',NULL,'','01a2e218638073c58d39160c57fcfb31',3,'01a2e218638b764ebad6366d4c68111b','01a2e218638e725f9d520fec2b469720',0);
INSERT INTO "notifications_digestentry" VALUES('01a2e218639b74df9ac6bc118efd3938',0,'2027-01-04 19:06:18.906244',NULL,'','01a2e218638073c58d39160c57fcfb31',3,'01a2e218639771ba9c29b9a69f22cccc','01a2e218639a737d9a4cc6187f23575b',1);
INSERT INTO "notifications_digestentry" VALUES('01a2e21863b677d4b81ad581ab8be38f',0,'2027-01-04 19:06:20.929876',NULL,'{"id":"01a2e218-63b6-77d4-b81a-d58075d8926c","tenant_id":3,"event_id":"01a2e218-63b3-77b9-b4dc-9a6fc8e6d53e","notification_id":"01a2e218-63b6-77d4-b81a-d57f5b5a3072","recipient":"clerk","person":"{}","channel":"email","address":"clerk@example.com","step":"{\"channel\":\"email\",\"template\":\"listed\",\"digest\":{\"window\":1},\"rule\":\"gathered\",\"version\":1,\"version_id\":\"01a2e218-55ce-702a-978b-8e1454d37444\"}","size":25,"lane_id":"3:email:10","config":"email","pinned":false,"priority":1,"due_at":"2027-01-04T19:06:21.929876Z","expires_at":null,"created_at":"2027-01-04T19:06:18.934233Z","status":"pending","reason":"digesting","detail":"It gathers further events until it is due.","ended_at":null,"digest_key":"a1a800e161793e78b07465becca9c5bdea9895d79bac2e3db272bc1855cfc2b0"}',NULL,3,'01a2e21863b377b9b4dc9a6fc8e6d53e','01a2e21863b677d4b81ad57f5b5a3072',0);
INSERT INTO "notifications_erasure" VALUES('01a2e21863d47094a4bd9b85ff1a2f17');
INSERT INTO "notifications_event" VALUES('01a2e2184ec873fa853a5aad8ad96641','event','shown','','{"order":1}','{"to":["buyer"]}','{}',29,1,NULL,0,0,'routed','','[{"rule":"shown","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:13.576489',2);
INSERT INTO "notifications_event" VALUES('01a2e2184ef573cc843995fe6d36b1ea','event','shown','','{"order":2}','{"to":["buyer"]}','{}',29,1,NULL,0,0,'routed','','[{"rule":"shown","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:13.621811',2);
INSERT INTO "notifications_event" VALUES('01a2e2184f467530a311dd26ab1f069c','event','shown','','{"order":3}','{"to":["buyer"]}','{}',29,1,NULL,0,0,'routed','','[{"rule":"shown","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:13.702531',2);
INSERT INTO "notifications_event" VALUES('01a2e2184f9675e0b727ba05585d0782','event','shown','','{"order":4}','{"to":["buyer"]}','{}',29,1,NULL,0,0,'routed','','[{"rule":"shown","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:13.782849',2);
INSERT INTO "notifications_event" VALUES('01a2e218501573a89f96c39108f7f751','ingest','hooked','','{"price": 19.90, "huge": 1e400, "note": "nul \u0000 订单"}','{}','{}',64,1,NULL,0,0,'routed','','[{"rule":"hooked","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:13.909529',2);
INSERT INTO "notifications_event" VALUES('01a2e21853f47074baa75fc4ee49d09f','event','texted','','{}','{}','{}',35,1,NULL,1,1,'routed','','[{"rule":"texted","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:14.900822',2);
INSERT INTO "notifications_event" VALUES('01a2e218540a708dab6dd135be0160cb','event','mailed','','{"order":5}','{"to":[{"email":"gone@example.com"}]}','{}',50,1,NULL,0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:14.922269',2);
INSERT INTO "notifications_event" VALUES('01a2e218541c7207963e3bc5ba001d6b','event','unheard','','{"note":"nul \u0000 tab \t line \n slash \\N quote ''\" طلب 订单 🚚"}','{"to":[]}','{}',86,1,NULL,0,0,'unmatched','no_rule','[]','2027-01-04 19:06:14.940785',2);
INSERT INTO "notifications_event" VALUES('01a2e21854287273b34f0af12b752981','event','mailed','','{"order":6}','{"to":["buyer"]}','{}',29,1,'2027-01-05 19:06:14.951805',0,0,'cancelled','cancelled','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:14.952975',2);
INSERT INTO "notifications_event" VALUES('01a2e21854467125b40a0d7071d1f209','event','mailed','','{"order":7}','{"to":["buyer"]}','{}',29,1,NULL,0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:14.982579',2);
INSERT INTO "notifications_event" VALUES('01a2e218549b7232b1adf1ac5a4dc534','event','mailed','','{"order":8}','{"to":["buyer"]}','{}',29,1,NULL,0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:15.067237',2);
INSERT INTO "notifications_event" VALUES('01a2e218552470ed98537747f22ff562','event','mailed','','{"order":9}','{"to":[{"email":"buyer@example.com","id":"buyer"}]}','{}',64,1,NULL,0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:15.204413',2);
INSERT INTO "notifications_event" VALUES('01a2e21855837728bab14ca465a95d49','event','mailed','','{"order":9}','{"to":[{"email":"leaver@example.com","id":"leaver"}]}','{}',66,1,NULL,0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:15.299488',2);
INSERT INTO "notifications_event" VALUES('01a2e218560075569bdf5ca5f203646c','event','mailed','','{"subject":"Replayed"}','{"to":["clerk"]}','{}',40,1,NULL,0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:15.424523',3);
INSERT INTO "notifications_event" VALUES('01a2e21856b577948d6b7f7d6353ff9c','send','send','','{"email":"supplier@example.com","subject":"Uploaded"}','{"to":[{"email":"supplier@example.com"}],"priority":2,"step":{"channel":"email","template":"plain"}}','{"upload":"01a2e218-5653-729a-a829-7b542ab13def"}',202,2,NULL,0,0,'routed','','[]','2027-01-04 19:06:15.605971',3);
INSERT INTO "notifications_event" VALUES('01a2e21862d476eab68434886a144084','event','hooked','','{"note":"nul \u0000 tab \t line \n slash \\N quote ''\" طلب 订单 🚚"}','{"to":[]}','{}',86,1,NULL,0,0,'routed','','[{"rule":"hooked","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:18.708908',3);
INSERT INTO "notifications_event" VALUES('01a2e2186308737591acf37cc8c539bd','event','mailed','','{"subject":"Pending"}','{"to":["driver"],"ttl":86400}','{}',52,1,NULL,0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:18.760066',3);
INSERT INTO "notifications_event" VALUES('01a2e2186332773e89021534e1d7f922','event','mailed','','{"subject":"Scheduled"}','{"to":["driver"]}','{}',42,1,'2027-01-04 19:06:20.800829',0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:18.802309',3);
INSERT INTO "notifications_event" VALUES('01a2e218634776859645cf8016727a24','event','mailed','','{"subject":"Not yet"}','{"to":["driver"]}','{}',40,1,'2027-01-11 19:06:18.822089',0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:18.823288',3);
INSERT INTO "notifications_event" VALUES('01a2e21863537027aca5a293c5ed72c5','event','mailed','','{"subject":"Expanded"}','{"to":[{"topic":"crew"}]}','{}',49,1,NULL,0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:18.835830',3);
INSERT INTO "notifications_event" VALUES('01a2e2186361706fad4ca6812b88c8d8','event','shown','','{"subject":"Awaited"}','{"to":["driver"]}','{}',40,1,NULL,0,0,'routed','','[{"rule":"shown","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:18.848984',3);
INSERT INTO "notifications_event" VALUES('01a2e218637071999675d1b13a541252','event','chatted','','{"order":7}','{"to":[{"phone":"+14155550124"}]}','{}',46,1,NULL,0,0,'routed','','[{"rule":"chatted","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:18.864824',3);
INSERT INTO "notifications_event" VALUES('01a2e218637d70e5acbc30e142fcdcd6','event','gathered','','{"n":1}','{"to":["packer"]}','{}',26,1,NULL,0,0,'routed','','[{"rule":"gathered","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:18.877250',3);
INSERT INTO "notifications_event" VALUES('01a2e218638b764ebad6366d4c68111b','event','gathered','','{"n":2}','{"to":["packer"]}','{}',26,1,NULL,0,0,'routed','','[{"rule":"gathered","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:18.891004',3);
INSERT INTO "notifications_event" VALUES('01a2e218639771ba9c29b9a69f22cccc','event','gathered','','{"n":0}','{"to":["packer"]}','{}',26,1,NULL,0,0,'cancelled','cancelled','[{"rule":"gathered","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:18.903289',3);
INSERT INTO "notifications_event" VALUES('01a2e21863b377b9b4dc9a6fc8e6d53e','event','gathered','','{"n":3}','{"to":["clerk"]}','{}',25,1,'2027-01-04 19:06:20.929876',0,0,'routed','','[{"rule":"gathered","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:18.931120',3);
INSERT INTO "notifications_event" VALUES('01a2e21863d47094a4bd9b85ff1a2f17','event','mailed','','{"subject":"Shared"}','{"to":["driver"]}','{}',80,1,NULL,0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 19:06:18.964880',3);
INSERT INTO "notifications_event" VALUES('01a2e21863f875ee9d6b7081eea1772f','send','send','','{}','{"to":["driver"],"step":{"channel":"email"}}','{"content":{"subject":"Unrouted","text":"Hi"},"attachments":1}',364,1,NULL,0,0,'received','','[]','2027-01-04 19:06:19.000563',3);
INSERT INTO "notifications_expansion" VALUES(1,'{"steps":[{"channel":"email","template":"plain","rule":"mailed","version":1,"version_id":"01a2e218-55c8-74bc-a631-ab87455899f7"}],"key":"mailed","event_type":"mailed","source":"","condition":"","to":[],"category":"","required":false,"priority":null,"ttl":null,"copied":true}','[1]','[]',0,1,'2027-01-04 19:06:18.842411','01a2e21863537027aca5a293c5ed72c5',3);
INSERT INTO "notifications_feed" VALUES(2,7);
INSERT INTO "notifications_heartbeat" VALUES('6e3cc2f6018540ec8b7f4dbb37b5b778','worker','["deliver_webhook"]','2027-01-04 19:06:18.584571');
INSERT INTO "notifications_heartbeat" VALUES('da55f6d5931d4c6a82681412a0f700f8','beat','[]','2027-01-04 19:06:18.599219');
INSERT INTO "notifications_idempotencykey" VALUES(1,'once','7ab6bec03027abf3f64d21cf0824844ecea4428af8c5dd91725f24a86bb00d83','["01a2e218-549b-7232-b1ad-f1ac5a4dc534"]','2027-01-04 19:06:15.067237',2);
INSERT INTO "notifications_inbox" VALUES(1,2,7,7);
INSERT INTO "notifications_lane" VALUES('2:in_app:','in_app',NULL,0,'2027-01-04 19:06:13.879950',0,'','','2000-01-01 00:00:00','2000-01-01 00:00:00','2000-01-01 00:00:00',3438147862532964218,0,NULL,2);
INSERT INTO "notifications_lane" VALUES('2:webhook:8','webhook',NULL,0,'2027-01-04 19:06:14.882288',0,'','','2000-01-01 00:00:00','2000-01-01 00:00:00','2000-01-01 00:00:00',3438147862532964218,0,8,2);
INSERT INTO "notifications_lane" VALUES('2:sms:9','sms',NULL,0,'2027-01-04 19:06:14.911274',0,'','','2000-01-01 00:00:00','2000-01-01 00:00:00','2000-01-01 00:00:00',3438147862532964218,0,9,2);
INSERT INTO "notifications_lane" VALUES('2:email:7','email',NULL,0,'2027-01-04 19:06:15.307299',0,'','','2000-01-01 00:00:00','2000-01-01 00:00:00','2027-01-04 19:06:15.307299',3438147862532964218,0,7,2);
INSERT INTO "notifications_lane" VALUES('3:email:10','email','2027-01-04 19:06:18.772062',0,'2027-01-04 19:06:15.619188',0,'','','2000-01-01 00:00:00','2000-01-01 00:00:00','2000-01-01 00:00:00',421443417260318309,0,10,3);
INSERT INTO "notifications_lane" VALUES('3:webhook:11','webhook',NULL,1,'2027-01-04 19:06:18.731710',0,'','','2000-01-01 00:00:00','2000-01-01 00:00:00','2000-01-01 00:00:00',421443417260318309,0,11,3);
INSERT INTO "notifications_lane" VALUES('3:in_app:','in_app','2027-01-04 19:06:18.851167',0,'2000-01-01 00:00:00',0,'','','2000-01-01 00:00:00','2000-01-01 00:00:00','2000-01-01 00:00:00',0,0,NULL,3);
INSERT INTO "notifications_lane" VALUES('3:whatsapp:12','whatsapp','2027-01-04 19:06:18.867806',0,'2000-01-01 00:00:00',0,'','','2000-01-01 00:00:00','2000-01-01 00:00:00','2000-01-01 00:00:00',0,0,12,3);
INSERT INTO "notifications_notification" VALUES('01a2e2184ed4754bbe2f18994b42cd19','shown','id:buyer','buyer','','2027-01-04 19:06:13.584823',NULL,'unread','01a2e2184ed6745ba17a54a80d006bc4',5,'2027-01-04 19:06:13.887140','01a2e2184ec873fa853a5aad8ad96641',2,1);
INSERT INTO "notifications_notification" VALUES('01a2e2184ef976928e8702f5df1c4e0e','shown','id:buyer','buyer','','2027-01-04 19:06:13.624690',NULL,'unread','01a2e2184ef976928e8702f6dde71726',2,'2027-01-04 19:06:13.645501','01a2e2184ef573cc843995fe6d36b1ea',2,1);
INSERT INTO "notifications_notification" VALUES('01a2e2184f49758799293e357f24030f','shown','id:buyer','buyer','','2027-01-04 19:06:13.704837','2027-01-04 19:06:13.905695','archived','01a2e2184f49758799293e36613d2e5a',3,'2027-01-04 19:06:13.718891','01a2e2184f467530a311dd26ab1f069c',2,1);
INSERT INTO "notifications_notification" VALUES('01a2e2184f9a72fda3b7361e86d11307','shown','id:buyer','buyer','','2027-01-04 19:06:13.785924','2027-01-04 19:06:13.901393','read','01a2e2184f9a72fda3b7361f2c5ef1f5',4,'2027-01-04 19:06:13.808809','01a2e2184f9675e0b727ba05585d0782',2,1);
INSERT INTO "notifications_notification" VALUES('01a2e218501f7124b79353cac76c8b40','hooked','',NULL,'','2027-01-04 19:06:13.912828',NULL,NULL,NULL,NULL,NULL,'01a2e218501573a89f96c39108f7f751',2,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e21853f9716bb7f6fd009d37340c','texted','id:buyer','buyer','','2027-01-04 19:06:14.903722',NULL,NULL,NULL,NULL,NULL,'01a2e21853f47074baa75fc4ee49d09f',2,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e218540d77a596fe5d4cd82a38c1','mailed','to:gone@example.com ',NULL,'orders','2027-01-04 19:06:14.925299',NULL,NULL,NULL,NULL,NULL,'01a2e218540a708dab6dd135be0160cb',2,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e218542b73879ea922ce4681f28b','mailed','id:buyer','buyer','orders','2027-01-04 19:06:14.955303',NULL,NULL,NULL,NULL,NULL,'01a2e21854287273b34f0af12b752981',2,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e218544a7690a70177d926f7664c','mailed','id:buyer','buyer','orders','2027-01-04 19:06:14.985158',NULL,NULL,NULL,NULL,NULL,'01a2e21854467125b40a0d7071d1f209',2,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e21854a971b2b9b1179d62f3a79b','mailed','id:buyer','buyer','orders','2027-01-04 19:06:15.075892',NULL,NULL,NULL,NULL,NULL,'01a2e218549b7232b1adf1ac5a4dc534',2,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e218552770c5b92028fe71171424','mailed','id:buyer','buyer','orders','2027-01-04 19:06:15.206932',NULL,NULL,NULL,NULL,NULL,'01a2e218552470ed98537747f22ff562',2,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e2185586722386695f3b96fef0c5','mailed','id:leaver','leaver','orders','2027-01-04 19:06:15.301806',NULL,NULL,NULL,NULL,NULL,'01a2e21855837728bab14ca465a95d49',2,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e2185604717ebda679de4d2b3a11','mailed','id:clerk','clerk','','2027-01-04 19:06:15.426385',NULL,NULL,NULL,NULL,NULL,'01a2e218560075569bdf5ca5f203646c',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e21856be7086814799de7f7e463b','','to:supplier@example.com ',NULL,'','2027-01-04 19:06:15.613239',NULL,NULL,NULL,NULL,NULL,'01a2e21856b577948d6b7f7d6353ff9c',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e21862e172e094d718dc4b685fc1','hooked','',NULL,'','2027-01-04 19:06:18.719639',NULL,NULL,NULL,NULL,NULL,'01a2e21862d476eab68434886a144084',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e2186316750896c14992851ea04d','mailed','id:driver','driver','','2027-01-04 19:06:18.772062',NULL,NULL,NULL,NULL,NULL,'01a2e2186308737591acf37cc8c539bd',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e218633770f18cb2002fd7274fae','mailed','id:driver','driver','','2027-01-04 19:06:18.807353',NULL,NULL,NULL,NULL,NULL,'01a2e2186332773e89021534e1d7f922',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e218634a74cf93bfb4f1e56d5ad5','mailed','id:driver','driver','','2027-01-04 19:06:18.826559',NULL,NULL,NULL,NULL,NULL,'01a2e218634776859645cf8016727a24',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e218636374c6b20049c73c503ddd','shown','id:driver','driver','','2027-01-04 19:06:18.851167',NULL,NULL,NULL,NULL,NULL,'01a2e2186361706fad4ca6812b88c8d8',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e218637472ca8f3dc37e18f39189','chatted','to: +14155550124',NULL,'','2027-01-04 19:06:18.867806',NULL,NULL,NULL,NULL,NULL,'01a2e218637071999675d1b13a541252',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e218638073c58d39160b056440a3','gathered','id:packer','packer','','2027-01-04 19:06:18.880422',NULL,NULL,NULL,NULL,NULL,'01a2e218637d70e5acbc30e142fcdcd6',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e218638e725f9d520fec2b469720','gathered','id:packer','packer','','2027-01-04 19:06:18.893978',NULL,NULL,NULL,NULL,NULL,'01a2e218638b764ebad6366d4c68111b',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e218639a737d9a4cc6187f23575b','gathered','id:packer','packer','','2027-01-04 19:06:18.906244',NULL,NULL,NULL,NULL,NULL,'01a2e218639771ba9c29b9a69f22cccc',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e21863b677d4b81ad57f5b5a3072','gathered','id:clerk','clerk','','2027-01-04 19:06:18.934233',NULL,NULL,NULL,NULL,NULL,'01a2e21863b377b9b4dc9a6fc8e6d53e',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e21863d872078e1b9828f3521dc2','mailed','id:driver','driver','','2027-01-04 19:06:18.968025',NULL,NULL,NULL,NULL,NULL,'01a2e21863d47094a4bd9b85ff1a2f17',3,NULL);
INSERT INTO "notifications_preferences" VALUES(1,'','{"channels":{"whatsapp":false}}',2);
INSERT INTO "notifications_receipt" VALUES(1,'655ab8b2-fe40-4715-a29b-62b5f4aaa6dc',NULL,'0d394429c66372f867dd6f82e7561bf3a58be219e8ebbcd5fac7c3fdae8b6431','delivered','buyer@example.com','','',NULL,'2027-01-04 19:06:15.288150',7,'01a2e218552770c5b92028ff93fbf705');
INSERT INTO "notifications_receipt" VALUES(2,'f9d34dbc-7518-45fc-9d0c-71f918876acf',NULL,'360baac1d3d65491533a3a81365b0ecba5b6f39d636c0755e871c2641e51ac2c','bounced','leaver@example.com','','hard_bounce',NULL,'2027-01-04 19:06:15.327369',7,'01a2e2185586722386695f3cd877bacb');
INSERT INTO "notifications_recipient" VALUES(1,'buyer','buyer@example.com','+14155550123','','','','{"note":"nul \u0000 tab \t line \n slash \\N quote ''\" طلب 订单 🚚"}','{}','{"channels":{"push":false}}','2027-01-04 19:06:13.557195',2);
INSERT INTO "notifications_recipient" VALUES(2,'member:2','editor@example.com','','Editor','','','{}','{}','{}','2027-01-04 19:06:13.912828',2);
INSERT INTO "notifications_recipient" VALUES(3,'reader','reader@example.com','','','','','{}','{}','{}','2027-01-04 19:06:15.147014',2);
INSERT INTO "notifications_recipient" VALUES(5,'leaver','leaver@example.com','','','','','{}','{}','{}','2027-01-04 19:06:15.299594',2);
INSERT INTO "notifications_recipient" VALUES(6,'clerk','clerk@example.com','','','','','{}','{}','{}','2027-01-04 19:06:15.420772',3);
INSERT INTO "notifications_recipient" VALUES(7,'driver','driver@example.com','','','','','{}','{}','{}','2027-01-04 19:06:15.420772',3);
INSERT INTO "notifications_recipient" VALUES(8,'packer','packer@example.com','','','','','{}','{}','{}','2027-01-04 19:06:15.420772',3);
INSERT INTO "notifications_rollup" VALUES(21,'2027-01-04 19:00:00','email','bounced','hard_bounce',0,1,1,0,2);
INSERT INTO "notifications_rollup" VALUES(22,'2027-01-04 19:00:00','email','cancelled','cancelled',0,1,1,0,2);
INSERT INTO "notifications_rollup" VALUES(23,'2027-01-04 19:00:00','email','delivered','',100,1,1,0,2);
INSERT INTO "notifications_rollup" VALUES(24,'2027-01-04 19:00:00','email','failed','bad_content',0,1,1,0,2);
INSERT INTO "notifications_rollup" VALUES(25,'2027-01-04 19:00:00','email','sent','',100,1,1,0,2);
INSERT INTO "notifications_rollup" VALUES(26,'2027-01-04 19:00:00','email','skipped','suppressed',0,1,1,0,2);
INSERT INTO "notifications_rollup" VALUES(27,'2027-01-04 19:00:00','in_app','delivered','',100,4,1,0,2);
INSERT INTO "notifications_rollup" VALUES(28,'2027-01-04 19:00:00','sms','sent','',100,1,1,0,2);
INSERT INTO "notifications_rollup" VALUES(29,'2027-01-04 19:00:00','webhook','sent','',100,1,1,0,2);
INSERT INTO "notifications_rollup" VALUES(30,'2027-01-04 19:00:00','email','failed','bad_content',0,1,1,0,3);
INSERT INTO "notifications_rollup" VALUES(31,'2027-01-04 19:00:00','email','sent','',100,1,1,0,3);
INSERT INTO "notifications_rollup" VALUES(32,'2027-01-04 19:00:00','email','cancelled','cancelled',0,1,0,0,3);
INSERT INTO "notifications_rule" VALUES(1,'shipped','order.shipped','','','[]','',0,NULL,NULL,'[{"channel":"email","template":"shipped"},{"channel":"in_app","template":"shipped"}]',1,'2027-01-04 19:06:12.031605','2027-01-04 19:06:12.031624',1);
INSERT INTO "notifications_rule" VALUES(2,'mailed','mailed','','data.order > 0','[]','orders',0,NULL,NULL,'[{"channel":"email","template":"order"}]',1,'2027-01-04 19:06:13.527641','2027-01-04 19:06:13.527659',2);
INSERT INTO "notifications_rule" VALUES(3,'shown','shown','','','[]','',0,NULL,NULL,'[{"channel":"in_app","template":"order","throttle":{"count":9,"seconds":86400}}]',1,'2027-01-04 19:06:13.537687','2027-01-04 19:06:13.537708',2);
INSERT INTO "notifications_rule" VALUES(4,'hooked','hooked','','','[]','',0,NULL,NULL,'[{"channel":"webhook"}]',1,'2027-01-04 19:06:13.542518','2027-01-04 19:06:13.542536',2);
INSERT INTO "notifications_rule" VALUES(5,'texted','texted','','','[]','',0,NULL,NULL,'[{"channel":"sms","template":"common"}]',1,'2027-01-04 19:06:13.551581','2027-01-04 19:06:13.551600',2);
INSERT INTO "notifications_rule" VALUES(6,'mailed','mailed','','','[]','',0,NULL,NULL,'[{"channel":"email","template":"plain"}]',1,'2027-01-04 19:06:15.381617','2027-01-04 19:06:15.381636',3);
INSERT INTO "notifications_rule" VALUES(7,'gathered','gathered','','','[]','',0,NULL,NULL,'[{"channel":"email","template":"listed","digest":{"window":1}}]',1,'2027-01-04 19:06:15.390358','2027-01-04 19:06:15.390379',3);
INSERT INTO "notifications_rule" VALUES(8,'hooked','hooked','','','[]','',0,NULL,NULL,'[{"channel":"webhook"}]',1,'2027-01-04 19:06:15.399518','2027-01-04 19:06:15.399539',3);
INSERT INTO "notifications_rule" VALUES(9,'shown','shown','','','[]','',0,NULL,NULL,'[{"channel":"in_app","template":"plain"}]',1,'2027-01-04 19:06:15.409229','2027-01-04 19:06:15.409249',3);
INSERT INTO "notifications_rule" VALUES(10,'chatted','chatted','','','[]','',0,NULL,NULL,'[{"channel":"whatsapp","whatsapp_template":"shipped","parameters":{"body":{"1":"{{ data.order }}"}}}]',1,'2027-01-04 19:06:15.416986','2027-01-04 19:06:15.417007',3);
INSERT INTO "notifications_searchblock" VALUES(1,'01a2e2184ed4754bbe2f18994b42cd19','01a2e218544a7690a70177d926f7664c',' _t2 _0e6f7597259c8df0 _acafb1c7420963ef 1e400 _548ff3b429134c8f 14155550123 preferences 4 5 _b266d2553f8b605c _c6b17afa90f19ee9 _6cc0f9dd83a02683 _baaa02745da9fd3a _869c10c60e314c81 _bcf859e30d4ef89a texted order gone nul_订 buyer_example _1afebba8535c1727 90 33863 nul _f15d3af70ecdd9c7 shown http_tidings 19 _c6658d4a0a89c134 127 _5f215e774be36626 http common 7 _bc17d7bfa4d780ee hidden _059c08bdd0fee3d4 1 _e54fa5f4259fd6a6 _fbe39dcea2f07935 _7f368a4bf3bd2256 has_shipped _aba90d777d630f71 _9786bb75c112ea3d 单 buyer example_com gone_example preferences_hidden _f4b156d386dbfcd7 has _5b8a097357923e64 _a33d8dc199923e93 订_单 mailed 2 _f5c825420b2bfe9e _f9f797ab720cf4ff shipped 订 example _21d910ecc4fb18a1 _e216aa1a33d25dbf _1cdf866d87c6e5aa com tidings hooked com_preferences tidings_example 3 _1672e41f2e35843f 0 ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e218540d77a596fe5d4cd82a38c1',1,' _5b8a097357923e64 _bcf859e30d4ef89a _c6b17afa90f19ee9 _bc17d7bfa4d780ee _aba90d777d630f71 _ _b266d2553f8b605c _c6658d4a0a89c134 _869c10c60e314c81 _ gone example com _ mailed _ order _ 5 ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e218544a7690a70177d926f7664c',1,' _5b8a097357923e64 _bcf859e30d4ef89a _c6b17afa90f19ee9 _bc17d7bfa4d780ee _aba90d777d630f71 _ _6cc0f9dd83a02683 _fbe39dcea2f07935 _5f215e774be36626 _ buyer _ buyer example com _ mailed _ order _ 7 _ order 7 has shipped _ http tidings example com preferences hidden ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e2184ed4754bbe2f18994b42cd19',1,' _acafb1c7420963ef _bcf859e30d4ef89a _a33d8dc199923e93 _e216aa1a33d25dbf _aba90d777d630f71 _ _6cc0f9dd83a02683 _0e6f7597259c8df0 _1afebba8535c1727 _ buyer _ shown _ order _ 1 _ order 1 has shipped _ http tidings example com preferences hidden ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e2184ef976928e8702f5df1c4e0e',1,' _acafb1c7420963ef _bcf859e30d4ef89a _a33d8dc199923e93 _e216aa1a33d25dbf _aba90d777d630f71 _ _6cc0f9dd83a02683 _0e6f7597259c8df0 _1672e41f2e35843f _ buyer _ shown _ order _ 2 _ order 2 has shipped _ http tidings example com preferences hidden ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e2184f49758799293e357f24030f',1,' _acafb1c7420963ef _bcf859e30d4ef89a _a33d8dc199923e93 _e216aa1a33d25dbf _aba90d777d630f71 _ _6cc0f9dd83a02683 _0e6f7597259c8df0 _f15d3af70ecdd9c7 _ buyer _ shown _ order _ 3 _ order 3 has shipped _ http tidings example com preferences hidden ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e2184f9a72fda3b7361e86d11307',1,' _acafb1c7420963ef _bcf859e30d4ef89a _a33d8dc199923e93 _e216aa1a33d25dbf _aba90d777d630f71 _ _6cc0f9dd83a02683 _0e6f7597259c8df0 _21d910ecc4fb18a1 _ buyer _ shown _ order _ 4 _ order 4 has shipped _ http tidings example com preferences hidden ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e21853f9716bb7f6fd009d37340c',1,' _baaa02745da9fd3a _bcf859e30d4ef89a _a33d8dc199923e93 _7f368a4bf3bd2256 _f5c825420b2bfe9e _ _6cc0f9dd83a02683 _1cdf866d87c6e5aa _ buyer _ 14155550123 _ texted _ common ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e218501f7124b79353cac76c8b40',1,' _e54fa5f4259fd6a6 _bcf859e30d4ef89a _a33d8dc199923e93 _9786bb75c112ea3d _ _b266d2553f8b605c _f9f797ab720cf4ff _f4b156d386dbfcd7 _548ff3b429134c8f _059c08bdd0fee3d4 _ http 127 0 0 1 33863 _ hooked _ 19 90 _ 1e400 _ nul 订 单 ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e218542b73879ea922ce4681f28b',0,' _5b8a097357923e64 _bcf859e30d4ef89a _c6b17afa90f19ee9 _bc17d7bfa4d780ee _aba90d777d630f71 _ _6cc0f9dd83a02683 _fbe39dcea2f07935 _10f7b5b65d9b0af0 _ buyer _ buyer example com _ mailed _ order _ 6 ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e21854a971b2b9b1179d62f3a79b',0,' _5b8a097357923e64 _bcf859e30d4ef89a _c6b17afa90f19ee9 _bc17d7bfa4d780ee _aba90d777d630f71 _ _6cc0f9dd83a02683 _fbe39dcea2f07935 _93e6a54277219109 _ buyer _ buyer example com _ mailed _ order _ 8 _ order 8 has shipped _ http tidings example com preferences hidden ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e218552770c5b92028fe71171424',0,' _5b8a097357923e64 _bcf859e30d4ef89a _c6b17afa90f19ee9 _bc17d7bfa4d780ee _aba90d777d630f71 _ _6cc0f9dd83a02683 _fbe39dcea2f07935 _d57d71ff61d7d801 _ buyer _ buyer example com _ mailed _ order _ 9 _ order 9 has shipped _ http tidings example com preferences hidden ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e2185586722386695f3b96fef0c5',0,' _5b8a097357923e64 _bcf859e30d4ef89a _c6b17afa90f19ee9 _bc17d7bfa4d780ee _aba90d777d630f71 _ _ccef9900a2bcbf1c _890f461df2199141 _d57d71ff61d7d801 _ leaver _ leaver example com _ mailed _ order _ 9 _ order 9 has shipped _ http tidings example com preferences hidden ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e2185604717ebda679de4d2b3a11',0,' _5b8a097357923e64 _bcf859e30d4ef89a _a33d8dc199923e93 _bc17d7bfa4d780ee _6ee5976366569b7f _ _22a6c3b94970ec76 _e823cdd5a9f309dc _75f9d2c9af3699b9 _ clerk _ clerk example com _ mailed _ plain _ replayed _ hello unsubscribe or manage preferences http tidings example com preferences hidden ',3);
INSERT INTO "notifications_searchentry" VALUES('01a2e21856be7086814799de7f7e463b',0,' _cd23f4c0d589d8b8 _bcf859e30d4ef89a _a33d8dc199923e93 _bc17d7bfa4d780ee _6ee5976366569b7f _ _b266d2553f8b605c _ecafadb2cb14559f _1ffd27420ac902c8 _852510f3a119f718 _ supplier example com _ send _ plain _ uploaded _ hello unsubscribe or manage preferences http tidings example com preferences hidden ',3);
INSERT INTO "notifications_searchnote" VALUES(25,'01a2e2185604717ebda679de4d2b3a11',1,1,'2027-01-04 19:06:25.430634',3);
INSERT INTO "notifications_searchnote" VALUES(27,'01a2e21856be7086814799de7f7e463b',1,1,'2027-01-04 19:06:25.614266',3);
INSERT INTO "notifications_searchnote" VALUES(29,'01a2e21862e172e094d718dc4b685fc1',1,1,'2027-01-04 19:06:28.723559',3);
INSERT INTO "notifications_searchnote" VALUES(30,'01a2e2186316750896c14992851ea04d',1,1,'2027-01-04 19:06:28.774531',3);
INSERT INTO "notifications_searchnote" VALUES(31,'01a2e218633770f18cb2002fd7274fae',1,1,'2027-01-04 19:06:28.807976',3);
INSERT INTO "notifications_searchnote" VALUES(32,'01a2e218634a74cf93bfb4f1e56d5ad5',1,1,'2027-01-04 19:06:28.827106',3);
INSERT INTO "notifications_searchnote" VALUES(33,'01a2e218636374c6b20049c73c503ddd',1,1,'2027-01-04 19:06:28.851693',3);
INSERT INTO "notifications_searchnote" VALUES(34,'01a2e218637472ca8f3dc37e18f39189',1,1,'2027-01-04 19:06:28.868667',3);
INSERT INTO "notifications_searchnote" VALUES(35,'01a2e218638073c58d39160b056440a3',1,1,'2027-01-04 19:06:28.881188',3);
INSERT INTO "notifications_searchnote" VALUES(36,'01a2e218638e725f9d520fec2b469720',1,1,'2027-01-04 19:06:28.894706',3);
INSERT INTO "notifications_searchnote" VALUES(37,'01a2e218639a737d9a4cc6187f23575b',1,1,'2027-01-04 19:06:28.906843',3);
INSERT INTO "notifications_searchnote" VALUES(38,'01a2e21863b677d4b81ad57f5b5a3072',1,1,'2027-01-04 19:06:28.934863',3);
INSERT INTO "notifications_searchnote" VALUES(39,'01a2e21863d872078e1b9828f3521dc2 01a2e21863d872078e1b982aaf6c5c50',2,1,'2027-01-04 19:06:28.968618',3);
INSERT INTO "notifications_source" VALUES(1,'code','github','gAAAAABrO-2ll6RMgqqJcWVp5OaHgJLUnMhCiJIhwaw5pPPqSPMvsjKNiZM5ShYZzCmoSspjBtqxEOK-nrqt-gGBohYDE-gog4vqxS_bjTjoQgf1Z4ngkoo=','gAAAAABrO-2lpl3xHLejadm_rkTXaXB6uWryUs4UzNY5ZdOV8QXj8AobQheN7ifVVFfIxec0M5VpdXSLjGjHeqqsUYF9qeRwtQ==',NULL,'2027-01-04 19:06:13.470014','2027-01-04 19:06:13.470033',2);
INSERT INTO "notifications_subscription" VALUES(1,6,1);
INSERT INTO "notifications_subscription" VALUES(2,7,1);
INSERT INTO "notifications_subscription" VALUES(3,8,1);
INSERT INTO "notifications_suppression" VALUES(1,'email','gone@example.com','manual','','2027-01-04 19:06:13.573443',2);
INSERT INTO "notifications_suppression" VALUES(2,'email','leaver@example.com','hard_bounce','','2027-01-04 19:06:15.328497',2);
INSERT INTO "notifications_tally" VALUES('0632bd36806f6213468272afab62f1df9867df98a9969bfce19c8884e1420f89','[[1799089573.599781,"01a2e2184ed4754bbe2f18994b42cd19"],[1799089573.644427,"01a2e2184ef976928e8702f5df1c4e0e"],[1799089573.717086,"01a2e2184f49758799293e357f24030f"],[1799089573.806857,"01a2e2184f9a72fda3b7361e86d11307"]]','2027-01-05 19:06:13.885093');
INSERT INTO "notifications_template" VALUES(1,'shipped','2027-01-04 19:06:12.027162','2027-01-04 19:06:12.027204',NULL,'en','{"en":{"subject":"Order {{ data.order }} has shipped","text":"Good news: order {{ data.order }} is on its way.","html":"<p>Good news: order <strong>{{ data.order }}</strong> is on its way.</p>"}}',1,'01a2e21848ba7662a63ae49ac7106595',1);
INSERT INTO "notifications_template" VALUES(2,'order','2027-01-04 19:06:13.488988','2027-01-04 19:06:13.496563',NULL,'en','{"en":{"subject":"Order {{ data.order }} has shipped","text":"{{ unsubscribe_url }}"},"ar":{"subject":"الطلب {{ data.order }}","html":"<p>في الطريق</p>"}}',2,'01a2e2184e7873528671e547f100a280',2);
INSERT INTO "notifications_template" VALUES(3,'common','2027-01-04 19:06:13.510723','2027-01-04 19:06:13.510743',NULL,'en','{"en":{"text":"From the operator"}}',1,'01a2e2184e867532b9373a12a7379a15',NULL);
INSERT INTO "notifications_template" VALUES(4,'plain','2027-01-04 19:06:15.368627','2027-01-04 19:06:15.368648',NULL,'en','{"en":{"subject":"{{ data.subject }}","text":"Hello"}}',1,'01a2e21855c874bca631ab87455899f7',3);
INSERT INTO "notifications_template" VALUES(5,'listed','2027-01-04 19:06:15.374982','2027-01-04 19:06:15.375003',NULL,'en','{"en":{"subject":"Digest {% for event in events %}{{ event.data.n }}{% endfor %}","text":"Hello"}}',1,'01a2e21855ce702a978b8e1454d37444',3);
INSERT INTO "notifications_template_granted_to" VALUES(1,3,2);
INSERT INTO "notifications_templateversion" VALUES('01a2e21848ba7662a63ae49ac7106595',1,NULL,'en','{"en":{"subject":"Order {{ data.order }} has shipped","text":"Good news: order {{ data.order }} is on its way.","html":"<p>Good news: order <strong>{{ data.order }}</strong> is on its way.</p>"}}','2027-01-04 19:06:12.027727',1,1);
INSERT INTO "notifications_templateversion" VALUES('01a2e2184e70723ab12ff1dde90c8ad8',1,NULL,'en','{"en":{"text":"Draft"}}','2027-01-04 19:06:13.489377',2,2);
INSERT INTO "notifications_templateversion" VALUES('01a2e2184e7873528671e547f100a280',2,NULL,'en','{"en":{"subject":"Order {{ data.order }} has shipped","text":"{{ unsubscribe_url }}"},"ar":{"subject":"الطلب {{ data.order }}","html":"<p>في الطريق</p>"}}','2027-01-04 19:06:13.497012',2,2);
INSERT INTO "notifications_templateversion" VALUES('01a2e2184e867532b9373a12a7379a15',1,NULL,'en','{"en":{"text":"From the operator"}}','2027-01-04 19:06:13.511904',3,NULL);
INSERT INTO "notifications_templateversion" VALUES('01a2e21855c874bca631ab87455899f7',1,NULL,'en','{"en":{"subject":"{{ data.subject }}","text":"Hello"}}','2027-01-04 19:06:15.368954',4,3);
INSERT INTO "notifications_templateversion" VALUES('01a2e21855ce702a978b8e1454d37444',1,NULL,'en','{"en":{"subject":"Digest {% for event in events %}{{ event.data.n }}{% endfor %}","text":"Hello"}}','2027-01-04 19:06:15.375279',5,3);
INSERT INTO "notifications_topic" VALUES(1,'crew',3,'2027-01-04 19:06:15.421830',3);
INSERT INTO "notifications_total" VALUES(1,'email','bounced',0,1);
INSERT INTO "notifications_total" VALUES(2,'email','cancelled',0,1);
INSERT INTO "notifications_total" VALUES(3,'email','delivered',0,1);
INSERT INTO "notifications_total" VALUES(4,'email','failed',0,2);
INSERT INTO "notifications_total" VALUES(5,'email','sent',100,4);
INSERT INTO "notifications_total" VALUES(6,'email','skipped',0,1);
INSERT INTO "notifications_total" VALUES(7,'in_app','delivered',100,5);
INSERT INTO "notifications_total" VALUES(8,'sms','sent',100,1);
INSERT INTO "notifications_total" VALUES(9,'webhook','sent',100,1);
INSERT INTO "notifications_upload" VALUES('01a2e21854a175ff8de1a5d4f635c03e','import','people.csv','{"phone_region":""}','{}','done','','[{"header":"id","read_as":"id"},{"header":"email","read_as":"email"}]',2,1,1,1,0,0,3,3,NULL,NULL,0,'2027-01-04 19:06:15.073642','2027-01-04 19:06:15.147014',2);
INSERT INTO "notifications_upload" VALUES('01a2e2185653729aa8297b542ab13def','send','people.csv','{"channel":"email","template":"plain","phone_region":""}','{"version":1,"version_id":"01a2e218-55c8-74bc-a631-ab87455899f7"}','done','','[{"header":"email","read_as":"email"},{"header":"subject","read_as":"data.subject"}]',1,0,1,0,0,0,2,2,NULL,NULL,0,'2027-01-04 19:06:15.507709','2027-01-04 19:06:15.602801',3);
INSERT INTO "notifications_upload" VALUES('01a2e218565c733e9156edaad4da8041','send','people.csv','{"channel":"email","template":"plain","phone_region":""}','{"version":1,"version_id":"01a2e218-55c8-74bc-a631-ab87455899f7"}','running','','[{"header":"email","read_as":"email"},{"header":"subject","read_as":"data.subject"}]',1,0,0,0,0,0,2,0,'2027-01-04 19:06:19.005499',NULL,0,'2027-01-04 19:06:15.516823',NULL,3);
INSERT INTO "notifications_upload" VALUES('01a2e21864037098b1b6be0132df52ba','send','people.csv','{"channel":"email","template":"plain","phone_region":""}','{"version":1,"version_id":"01a2e218-55c8-74bc-a631-ab87455899f7"}','checking','','[]',0,0,0,0,0,0,0,0,'2027-01-04 19:06:19.010994',NULL,0,'2027-01-04 19:06:19.011254',NULL,3);
INSERT INTO "notifications_uploadbatch" VALUES(1,'["01a2e218-56b5-7794-8d6b-7f7d6353ff9c"]','01a2e2185653729aa8297b542ab13def');
INSERT INTO "notifications_uploadpiece" VALUES(4,X'656D61696C2C7375626A6563740A737570706C696572406578616D706C652E636F6D2C4E657665722073746172746564','01a2e21864037098b1b6be0132df52ba');
INSERT INTO "notifications_uploadrow" VALUES(2,3,NULL,NULL,'[{"field":"email","message":"Enter a valid email address."}]','01a2e21854a175ff8de1a5d4f635c03e');
INSERT INTO "notifications_uploadrow" VALUES(4,2,NULL,'{"to":[{"email":"supplier@example.com"}],"data":{"email":"supplier@example.com","subject":"Half uploaded"}}',NULL,'01a2e218565c733e9156edaad4da8041');
INSERT INTO "tenants_apikey" VALUES(1,'First key','manage','tk_799d59b1','a0f17383892d15f81f4ab04354ca23e955d5e1685780001aaa350e7259e0c592','2027-01-04 19:06:11.954427',NULL,1);
INSERT INTO "tenants_apikey" VALUES(2,'First key','manage','tk_07b242bd','16bdf9dadd92c3ab277f569fe7f9db6658f8996d60eb08e6d62f7cf4401b0f32','2027-01-04 19:06:13.124590',NULL,2);
INSERT INTO "tenants_apikey" VALUES(3,'First key','manage','tk_8b4761af','34c6f46b149ae1018748a272c41c5fff2c48ca117d398d3b8f1d8eb06bca3e61','2027-01-04 19:06:13.129851',NULL,3);
INSERT INTO "tenants_apikey" VALUES(4,'Revoked','read','tk_1070a9c0','f2357b522cdac5ba6162e444d1dec45108eb0807d352e3abbf1f7b6677b70d73','2027-01-04 19:06:13.442955','2027-01-04 19:06:13.447426',2);
INSERT INTO "tenants_auditentry" VALUES(1,'first start','created','tenant','demo','["name", "slug"]','2027-01-04 19:06:11.954776',1);
INSERT INTO "tenants_auditentry" VALUES(2,'first start','created','channel config','capture-email','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 19:06:12.012689',1);
INSERT INTO "tenants_auditentry" VALUES(3,'first start','created','channel config','capture-sms','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 19:06:12.015225',1);
INSERT INTO "tenants_auditentry" VALUES(4,'first start','created','channel config','capture-push','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 19:06:12.017420',1);
INSERT INTO "tenants_auditentry" VALUES(5,'first start','created','channel config','capture-whatsapp','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 19:06:12.019304',1);
INSERT INTO "tenants_auditentry" VALUES(6,'first start','created','channel config','capture-webhook','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 19:06:12.021283',1);
INSERT INTO "tenants_auditentry" VALUES(7,'first start','created','channel config','capture-chat','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 19:06:12.023364',1);
INSERT INTO "tenants_auditentry" VALUES(8,'first start','created','template','shipped','["content", "default_locale", "key"]','2027-01-04 19:06:12.027928',1);
INSERT INTO "tenants_auditentry" VALUES(9,'first start','created','rule','shipped','["event_type", "key", "steps"]','2027-01-04 19:06:12.031891',1);
INSERT INTO "tenants_auditentry" VALUES(10,'operator@example.com','created','tenant','shop','["name", "slug"]','2027-01-04 19:06:13.124882',2);
INSERT INTO "tenants_auditentry" VALUES(11,'operator@example.com','created','tenant','depot','["name", "slug"]','2027-01-04 19:06:13.130086',3);
INSERT INTO "tenants_auditentry" VALUES(12,'key tk_07b242bd','created','member','editor@example.com (editor)','["role", "user"]','2027-01-04 19:06:13.137784',2);
INSERT INTO "tenants_auditentry" VALUES(13,'editor@example.com','accepted','member','editor@example.com (editor)','[]','2027-01-04 19:06:13.431149',2);
INSERT INTO "tenants_auditentry" VALUES(14,'key tk_07b242bd','created','member','viewer@example.com (viewer)','["role", "user"]','2027-01-04 19:06:13.437736',2);
INSERT INTO "tenants_auditentry" VALUES(15,'key tk_07b242bd','created','API key','Revoked (tk_1070a9c0…)','["name", "scope"]','2027-01-04 19:06:13.443218',2);
INSERT INTO "tenants_auditentry" VALUES(16,'key tk_07b242bd','removed','API key','Revoked (tk_1070a9c0…)','[]','2027-01-04 19:06:13.447256',2);
INSERT INTO "tenants_auditentry" VALUES(17,'key tk_07b242bd','changed','tenant','shop','["daily_caps", "retention_days", "timezone"]','2027-01-04 19:06:13.460181',2);
INSERT INTO "tenants_auditentry" VALUES(18,'key tk_07b242bd','changed','tenant','shop','["ingest_secret", "previous_ingest_secret", "previous_ingest_secret_until"]','2027-01-04 19:06:13.465806',2);
INSERT INTO "tenants_auditentry" VALUES(19,'key tk_07b242bd','created','source','code','["key", "kind", "secret"]','2027-01-04 19:06:13.470373',2);
INSERT INTO "tenants_auditentry" VALUES(20,'key tk_07b242bd','created','channel config','email','["channel", "key", "max_in_flight", "provider", "rate_limit", "settings"]','2027-01-04 19:06:13.477118',2);
INSERT INTO "tenants_auditentry" VALUES(21,'key tk_07b242bd','created','channel config','webhook','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 19:06:13.482917',2);
INSERT INTO "tenants_auditentry" VALUES(22,'key tk_07b242bd','created','template','order','["content", "default_locale", "key"]','2027-01-04 19:06:13.489562',2);
INSERT INTO "tenants_auditentry" VALUES(23,'key tk_07b242bd','changed','template','order','["content"]','2027-01-04 19:06:13.497203',2);
INSERT INTO "tenants_auditentry" VALUES(24,'operator@example.com','created','channel config','common','["channel", "granted_to", "key", "max_in_flight", "provider", "settings"]','2027-01-04 19:06:13.503958',NULL);
INSERT INTO "tenants_auditentry" VALUES(25,'operator@example.com','created','template','common','["content", "default_locale", "granted_to", "key"]','2027-01-04 19:06:13.512071',NULL);
INSERT INTO "tenants_auditentry" VALUES(26,'operator@example.com','created','WhatsApp template','common','["content", "default_locale", "granted_to", "key"]','2027-01-04 19:06:13.519461',NULL);
INSERT INTO "tenants_auditentry" VALUES(27,'key tk_07b242bd','created','rule','mailed','["category", "condition", "event_type", "key", "steps"]','2027-01-04 19:06:13.527994',2);
INSERT INTO "tenants_auditentry" VALUES(28,'key tk_07b242bd','created','rule','shown','["event_type", "key", "steps"]','2027-01-04 19:06:13.538042',2);
INSERT INTO "tenants_auditentry" VALUES(29,'key tk_07b242bd','created','rule','hooked','["event_type", "key", "steps"]','2027-01-04 19:06:13.542749',2);
INSERT INTO "tenants_auditentry" VALUES(30,'key tk_07b242bd','created','rule','texted','["event_type", "key", "steps"]','2027-01-04 19:06:13.551822',2);
INSERT INTO "tenants_auditentry" VALUES(31,'key tk_07b242bd','changed','preferences','defaults','["channels"]','2027-01-04 19:06:13.568325',2);
INSERT INTO "tenants_auditentry" VALUES(32,'key tk_07b242bd','created','suppression','gone@example.com (manual)','["address", "channel"]','2027-01-04 19:06:13.573801',2);
INSERT INTO "tenants_auditentry" VALUES(33,'key tk_07b242bd','replayed','delivery','01a2e218-4ed6-745b-a17a-54a80d006bc4','[]','2027-01-04 19:06:13.877706',2);
INSERT INTO "tenants_auditentry" VALUES(34,'key tk_07b242bd','cancelled','event','01a2e218-5428-7273-b34f-0af12b752981','[]','2027-01-04 19:06:14.969586',2);
INSERT INTO "tenants_auditentry" VALUES(35,'key tk_07b242bd','created','upload','people.csv','[]','2027-01-04 19:06:15.074761',2);
INSERT INTO "tenants_auditentry" VALUES(36,'key tk_07b242bd','started','upload','people.csv','[]','2027-01-04 19:06:15.140312',2);
INSERT INTO "tenants_auditentry" VALUES(37,'key tk_8b4761af','created','channel config','email','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 19:06:15.339412',3);
INSERT INTO "tenants_auditentry" VALUES(38,'key tk_8b4761af','created','channel config','webhook','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 19:06:15.345194',3);
INSERT INTO "tenants_auditentry" VALUES(39,'key tk_8b4761af','created','channel config','whatsapp','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 19:06:15.351826',3);
INSERT INTO "tenants_auditentry" VALUES(40,'key tk_8b4761af','created','WhatsApp template','shipped','["approved", "content", "default_locale", "key"]','2027-01-04 19:06:15.359853',3);
INSERT INTO "tenants_auditentry" VALUES(41,'key tk_8b4761af','created','template','plain','["content", "default_locale", "key"]','2027-01-04 19:06:15.369131',3);
INSERT INTO "tenants_auditentry" VALUES(42,'key tk_8b4761af','created','template','listed','["content", "default_locale", "key"]','2027-01-04 19:06:15.375456',3);
INSERT INTO "tenants_auditentry" VALUES(43,'key tk_8b4761af','created','rule','mailed','["event_type", "key", "steps"]','2027-01-04 19:06:15.381852',3);
INSERT INTO "tenants_auditentry" VALUES(44,'key tk_8b4761af','created','rule','gathered','["event_type", "key", "steps"]','2027-01-04 19:06:15.390834',3);
INSERT INTO "tenants_auditentry" VALUES(45,'key tk_8b4761af','created','rule','hooked','["event_type", "key", "steps"]','2027-01-04 19:06:15.399761',3);
INSERT INTO "tenants_auditentry" VALUES(46,'key tk_8b4761af','created','rule','shown','["event_type", "key", "steps"]','2027-01-04 19:06:15.409494',3);
INSERT INTO "tenants_auditentry" VALUES(47,'key tk_8b4761af','created','rule','chatted','["event_type", "key", "steps"]','2027-01-04 19:06:15.417224',3);
INSERT INTO "tenants_auditentry" VALUES(48,'key tk_8b4761af','created','upload','people.csv','[]','2027-01-04 19:06:15.508392',3);
INSERT INTO "tenants_auditentry" VALUES(49,'key tk_8b4761af','created','upload','people.csv','[]','2027-01-04 19:06:15.517779',3);
INSERT INTO "tenants_auditentry" VALUES(50,'key tk_8b4761af','started','upload','people.csv','[]','2027-01-04 19:06:15.596656',3);
INSERT INTO "tenants_auditentry" VALUES(51,'operator@example.com','started','bulk job','Bulk replay 1','[]','2027-01-04 19:06:18.704944',3);
INSERT INTO "tenants_auditentry" VALUES(52,'key tk_8b4761af','cancelled','event','01a2e218-6397-71ba-9c29-b9a69f22cccc','[]','2027-01-04 19:06:18.915672',3);
INSERT INTO "tenants_auditentry" VALUES(53,'key tk_8b4761af','erased','recipient','(erased)','[]','2027-01-04 19:06:18.992698',3);
INSERT INTO "tenants_auditentry" VALUES(54,'key tk_8b4761af','started','upload','people.csv','[]','2027-01-04 19:06:19.005631',3);
INSERT INTO "tenants_auditentry" VALUES(55,'key tk_8b4761af','created','upload','people.csv','[]','2027-01-04 19:06:19.011986',3);
INSERT INTO "tenants_member" VALUES(1,'owner',NULL,NULL,'2027-01-04 19:06:11.955067',1,1);
INSERT INTO "tenants_member" VALUES(2,'editor',NULL,NULL,'2027-01-04 19:06:13.137205',2,2);
INSERT INTO "tenants_member" VALUES(3,'viewer','2027-01-04 19:06:13.437391','4972c17f20ad890e4f5aa9cf8f9d799ee345d17d1753ff8d70285727c5d1f141','2027-01-04 19:06:13.437235',3,2);
INSERT INTO "tenants_tenant" VALUES(1,'demo','Demo','en','UTC','','{}',0,'[]','[]',NULL,'{}',NULL,0,'gAAAAABrO-2jGSf7j9eoy-LjVX9sWH2tFxdHeuMoKbcgF3fuCvSgOoP7hIsTpjVPvnmyFm64llMiDD0iqkE9C48Xue3uLIiK9lOk2o_flkiwQW5afO39MjNmhjh5R4CNumJBlTkqoU2-DpmVZIsemi0AewWx66YO3c235nN04umHr1RPcfcpZQg=','gAAAAABrO-2jxx0ZQ-nVfjwhs_Zj_TqSTdmEyOgEwufJxPjkHgSUaPJEF6sCspEmrfpquV6jcFdfNM9d1Dq6XjDqk9Cy4Nfx2Q==',NULL,970756926786797679,'2027-01-04 19:06:11.953764');
INSERT INTO "tenants_tenant" VALUES(2,'shop','Shop','en','Asia/Riyadh','','{}',0,'[]','[]',NULL,'{"email": 1000}',30,0,'gAAAAABrO-2lQHEXd2lblVL3xlQeqaBQ9MEQhTUOe5r8Pij-8A99TF340QAwQAnl-FJ4i7rzTW9OqA8wbfEMruFwzaPrfhjJbofHZxdj0_-y3e3I0o2-FrTw6AOFGbjVYHesMtspDQ_U7FGbPORQKG6cKOi-Qx2mhb8ooseRr3zVvpi-rIX8GoA=','gAAAAABrO-2lLPDmkXt73f_WS33a5enP5m-R3M78OUKsniN3hVW_FII2G_cpBHVDuz71a2VsqbOnPwTq6DhzB_NBmiCXsUR5xR4hEnCzgMDDoDDtxmJQrj2ovJhfE2Ucm3dWQFR2w75iehJ0vkh2OG6dmqK7JVnoWFhOe_Jr_Ol7wzh9qZlvQaI=','2027-01-11 19:06:13.464740',3438147862532964218,'2027-01-04 19:06:13.123894');
INSERT INTO "tenants_tenant" VALUES(3,'depot','Depot','en','UTC','','{}',0,'[]','[]',NULL,'{}',NULL,0,'gAAAAABrO-2l7OTlsnkKhl6syvEo2BeO-M6uqLLcXI2vIKlofGM6c3BMoS1PoqdExp_itRhacanXec4skyv09cUMFDj-_7JfR9UR2L2ZFhFCIVQ-_oF7KmOLgFYd5b0CNGjYpkA125fcGRGniDk74KqFI2RQH8BoszYMK26LZfPFUVMuCdVFHmo=','gAAAAABrO-2l0jcv8OlkjLHtWX3bUnqg9UWbztlX-XYCu5YVytXYmwIzwoJ7tyKQw1v3BqT-ddAaC1PYWN-SCoAIkp6CEHoCyA==',NULL,421443417260318309,'2027-01-04 19:06:13.129370');
INSERT INTO "tenants_tries" VALUES('4c1c02c1fd3137dd3b13a66183088aaabf517b2e7dff77a378aea0158c65b225',1,'2027-01-04 19:21:12.167692');
INSERT INTO "tenants_tries" VALUES('8ea6a33c9b88a7c2507f56f73236e633bfb8e50710810517c3c88ceca121bac3',1,'2027-01-04 19:21:12.169503');
INSERT INTO "tenants_tries" VALUES('2fcccb4c02bdae63d70f771c6bc2fa83f40167cb840142225dcbdb2a3f252521',1,'2027-01-04 19:21:12.170601');
INSERT INTO "tenants_user" VALUES(1,'pbkdf2_sha256$1000000$4xIEWrCvhQcOTVtF5PdXUY$T2muzf99jpxAN0j/ydwNfTIha6Pi4Rk4fDD/Kde0MGU=','2027-01-04 19:06:12.812296','operator@example.com','',1,1,'2027-01-04 19:06:11.655921');
INSERT INTO "tenants_user" VALUES(2,'pbkdf2_sha256$1000000$YVHF2YCFrx1MWq9P0NG8mF$ZV5VIkS9bM9c2D4DHNbNgYaaEkpV97TcbA2lhabDuJE=',NULL,'editor@example.com','Editor',1,0,'2027-01-04 19:06:13.136792');
INSERT INTO "tenants_user" VALUES(3,'!0KNnk0AnPUggya0GyAvPuHYVyEKV7YTL1PGXdtyn',NULL,'viewer@example.com','',1,0,'2027-01-04 19:06:13.436850');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('django_migrations',23);
INSERT INTO "sqlite_sequence" VALUES('django_admin_log',0);
INSERT INTO "sqlite_sequence" VALUES('django_content_type',52);
INSERT INTO "sqlite_sequence" VALUES('auth_permission',208);
INSERT INTO "sqlite_sequence" VALUES('auth_group',0);
INSERT INTO "sqlite_sequence" VALUES('channels_app_channelconfig',12);
INSERT INTO "sqlite_sequence" VALUES('channels_app_whatsapptemplate',2);
INSERT INTO "sqlite_sequence" VALUES('channels_app_whatsappapproval',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_idempotencykey',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_recipient',9);
INSERT INTO "sqlite_sequence" VALUES('notifications_device',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_preferences',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_rule',10);
INSERT INTO "sqlite_sequence" VALUES('notifications_source',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_suppression',2);
INSERT INTO "sqlite_sequence" VALUES('notifications_template',5);
INSERT INTO "sqlite_sequence" VALUES('notifications_topic',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_subscription',3);
INSERT INTO "sqlite_sequence" VALUES('notifications_uploadrow',4);
INSERT INTO "sqlite_sequence" VALUES('tenants_user',3);
INSERT INTO "sqlite_sequence" VALUES('tenants_tenant',3);
INSERT INTO "sqlite_sequence" VALUES('tenants_apikey',4);
INSERT INTO "sqlite_sequence" VALUES('tenants_auditentry',55);
INSERT INTO "sqlite_sequence" VALUES('tenants_member',3);
INSERT INTO "sqlite_sequence" VALUES('channels_app_channelconfig_granted_to',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_template_granted_to',1);
INSERT INTO "sqlite_sequence" VALUES('channels_app_whatsapptemplate_granted_to',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_searchnote',39);
INSERT INTO "sqlite_sequence" VALUES('notifications_rollup',32);
INSERT INTO "sqlite_sequence" VALUES('notifications_attempt',9);
INSERT INTO "sqlite_sequence" VALUES('notifications_dailycount',5);
INSERT INTO "sqlite_sequence" VALUES('notifications_searchblock',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_uploadpiece',4);
INSERT INTO "sqlite_sequence" VALUES('notifications_receipt',2);
INSERT INTO "sqlite_sequence" VALUES('notifications_uploadbatch',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_total',9);
INSERT INTO "sqlite_sequence" VALUES('notifications_bulkjob',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_expansion',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_attachment',1);
COMMIT;
