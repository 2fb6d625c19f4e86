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
CREATE TABLE "notifications_digestentry" ("id" char(32) NOT NULL PRIMARY KEY, "step_index" smallint NOT NULL, "joins_at" datetime NOT NULL, "expires_at" datetime NULL, "draft" text NOT NULL, "delivery_id" char(32) NULL, "tenant_id" bigint NOT NULL, "event_id" char(32) NOT NULL, "notification_id" char(32) NOT NULL);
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
CREATE INDEX "entry_of_event" ON "notifications_digestentry" ("event_id", "notification_id");
CREATE INDEX "entry_of_notification" ON "notifications_digestentry" ("tenant_id", "notification_id");
CREATE INDEX "entry_of_delivery" ON "notifications_digestentry" ("delivery_id", "id");
CREATE INDEX "entry_unjoined" ON "notifications_digestentry" ("joins_at") WHERE "delivery_id" IS NULL;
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
INSERT INTO "channels_app_channelconfig" VALUES(1,'capture-email','2027-01-04 14:14:59.422782','2027-01-04 14:14:59.422808','email','capture','gAAAAABrO6ljqEhI1JB9ojV5XG8Vlb9k2ww6ewcUzY01OKvrMTwdi7SUH6kznrLWoHnrWrjtHDSYQ1OmpysdNQUbTlYUbCYSuQ==','','',0,1,0,100,NULL,'{}','[]',1306065186593419269,'1eb141217aca4e0a82a897ef5d9d3d30','',NULL,NULL,1);
INSERT INTO "channels_app_channelconfig" VALUES(2,'capture-sms','2027-01-04 14:14:59.441212','2027-01-04 14:14:59.441239','sms','capture','gAAAAABrO6lj6kfJqaW4I7dHZlQTxzyTlTXC_N7B209wkOclAN5iEwAJPFSxDm4r8jAIXiDCBNv8hvsIR6iqgFgR7HlgbbbyOA==','','',0,1,0,100,NULL,'{}','[]',1420323490793294041,'53947c2a0ede417b8e1b0209675a0d3a','',NULL,NULL,1);
INSERT INTO "channels_app_channelconfig" VALUES(3,'capture-push','2027-01-04 14:14:59.443932','2027-01-04 14:14:59.443951','push','capture','gAAAAABrO6ljsDD5b3DVQeJ2UQPsXfbzUcLXER3jtAUWXo8WXzN7LIvHcs4i3eSCEVhBjB1zftrtgttjf_yNqIqLq3ako1n4SA==','','',0,1,0,100,NULL,'{}','[]',3053823016902854572,'da7278518daf4734b5d9a7ad0a34cb8f','',NULL,NULL,1);
INSERT INTO "channels_app_channelconfig" VALUES(4,'capture-whatsapp','2027-01-04 14:14:59.454543','2027-01-04 14:14:59.454570','whatsapp','capture','gAAAAABrO6ljQYqW5BUOxpQXsvs_y0mj2a8nYWOIOpxAvGoZlXN6-enQrEqjLWBwMjtzWRBCC9G8O9MAMsw1R5N6Ghvt7Yoceg==','','',0,1,0,100,NULL,'{}','[]',266086239940582918,'0945ae41454942c5a6e8ec05e2f1f1a9','',NULL,NULL,1);
INSERT INTO "channels_app_channelconfig" VALUES(5,'capture-webhook','2027-01-04 14:14:59.456643','2027-01-04 14:14:59.456660','webhook','capture','gAAAAABrO6ljBAKMU2MiIDGMtBS1jLDWoyth82cNHxM9WJUd6NTLQtzkr8iW-IUN59i6snAxVRKSfnpMrina6pSjv1tlEhoKxQ==','','',0,1,0,100,NULL,'{}','[]',916300858576233904,'f0aa68807c3a46fca99fa72a6198d337','',NULL,NULL,1);
INSERT INTO "channels_app_channelconfig" VALUES(6,'capture-chat','2027-01-04 14:14:59.464055','2027-01-04 14:14:59.464072','chat','capture','gAAAAABrO6ljaRyFnjivdYvCG6pop1eBrwV7-b7edVvP6UltPUBdhzvA5VU-5bP9pO5quazr0nuOyIUz9W_xogJ-j-WUjmLPXw==','','',0,1,0,100,NULL,'{}','[]',3963417130559558160,'a6e225d7c49f435981536ed340166376','',NULL,NULL,1);
INSERT INTO "channels_app_channelconfig" VALUES(7,'email','2027-01-04 14:15:05.328612','2027-01-04 14:15:05.328636','email','postmark','gAAAAABrO6lpvYM0NyB9JcPB6fgg4vPM4TplgMQaE3leasbpCrKDUA6YK4sRTHZ946aZMgcVEY9Ho4IFL_mwu7Dj_48NcoqqEer67D_SDD48bZsYY5QVDpTvmxWw75bBmgFIDXSSgKoNqYOn-L4oa3a5PaaUxA1lWefMVqcs2njyP8a84IZliBEnEXL05XBzMsFfZnfz58VJYpVrC--4MMdm2Neemm87eFZ3STm1EgWrxo6ZLbHSraxXaKVVjgM7be2aAwiA4Wz3l7AkFvb_6E_5wHy_lnNS4rmwOxxBPsIz1YhXlIdi1aE=','','',0,1,0,100,'{"count": 100, "seconds": 1}','{}','[]',4610459910905099108,'183db592bad24896995cd94368bdad77','',NULL,NULL,2);
INSERT INTO "channels_app_channelconfig" VALUES(8,'webhook','2027-01-04 14:15:05.365311','2027-01-04 14:15:05.365337','webhook','webhook','gAAAAABrO6lpi3EzWgj_dyQFVbRKvwD6-iBQqNzWG2LVBBuqwTXBCEyeoT4vJXDqxxpZaPl2RhPfwuwwuzfqh_7tkIgw4S4mw0Z28-sYuKeJnGEQWio2VZP_oPIFKAe9NJzcURFHtwj0iwHJcqIU_J6SEsq6FcQuGVApscdUM0UW3fHegGrm7MggDyeHbEBmHrqlVHkfU9Jb','','',0,1,0,100,NULL,'{}','[]',517633459715837686,'9d9a574eb1034ccd816846208e46463c','',NULL,NULL,2);
INSERT INTO "channels_app_channelconfig" VALUES(9,'common','2027-01-04 14:15:05.464885','2027-01-04 14:15:05.464916','sms','capture','gAAAAABrO6lpxhM62X_sefzrNMHRXXswZ-lAvJ3YqdxztdP7ZcbZCrWfwBJPfB2Al9YCukgnuBLV39SjqmZ02u3v47mBiQeeWQ==','','',0,1,0,100,NULL,'{}','[]',3632575667595996446,'c0391de6d7ee4d4aa655c2a88ef26221','',NULL,NULL,NULL);
INSERT INTO "channels_app_channelconfig" VALUES(10,'email','2027-01-04 14:15:10.228823','2027-01-04 14:15:10.228849','email','smtp','gAAAAABrO6lu_Ml6RQgpnvIlIN7_At_pqNcEZtu_nwspTG4CFVRVELEZD7N84zqjh2qjW1xXrfkIYE2cNqz0e2bKCYSRBZ0WHsNXRdzw6-XH7sBz7Z8pzKJSwwbzs_-6T5zraQ_wCVSw-L62wg61gLL0tqB_EhgJymXXRcZUCqgHhZg6jljnaeTVSAWF4_mHqxNxCYQOpw7fewhp82Jfy8_25ybdI8-g52EKukHBqp5X-UgPyFbn1kwvdgODT4EdrV0_87GmFYMcQI8O8ugQbECjZNXLntBOjg==','','',0,1,0,8,NULL,'{}','[]',2717792759006999059,'60617d8bb16f4b8095a7cdd4417215ad','',NULL,NULL,3);
INSERT INTO "channels_app_channelconfig" VALUES(11,'webhook','2027-01-04 14:15:10.252636','2027-01-04 14:15:10.252662','webhook','webhook','gAAAAABrO6luVUTzeyKOZwEHJCXGAXfVWyD71jC-or8oV8R9P3Q-kovkcOrcHzGZ0fRJADiiM8DAarNmshOOxrvXrMU2XXbq9eYO5pOfnP-RVTjqqQp_L4lSd7t8B5KGf91eqQa0nOjdp9ZIv_cPh73KLIUPWEEx0_mLnteHrb3I1WfTzYIukl6UqbzgwJq_XmAJFMQtsLHs','','',0,1,0,100,NULL,'{}','[]',4164116476291845609,'8d88e7c2a67f4cc39fe41109815d61e2','',NULL,NULL,3);
INSERT INTO "channels_app_channelconfig" VALUES(12,'whatsapp','2027-01-04 14:15:10.280671','2027-01-04 14:15:10.280694','whatsapp','meta','gAAAAABrO6luSkt2q68sIft3f74lttu8WvI2GEiDvtluOa01WAQ57X4DlJM0HdiixSvT4bmuA5SHXfpLly-z1_VfuK3guMvvZanONSnYeEQ5FbwacWgcEB8x8GghJzHE7QKLz4nVjB0_rNGjHcfFRq6ontYsrXN1Zc3HDXYgVoDsMnsSy424-SqyndWvov3vsCBk-0Yj8B5SyZnp03l5uZDMNioAUTjM-I5JDBOfdPGaXbpHHVLDIUzyhNxJPu-ZWYmLyfGks8Eh7A235421-mnYiAEw5YjRDKpLCbEHRwyTvYGTZjubS_fas_yDiFoCCXYQ2gq_CzKXruIdRaUSmznPPrU7G9QTY994NBWsE4xO7g2bAm2y1gY=','','',0,1,0,100,NULL,'{}','[]',331964276119269936,'e20005b86d1843109d4369af073ac628','',NULL,NULL,3);
INSERT INTO "channels_app_channelconfig_granted_to" VALUES(1,9,2);
INSERT INTO "channels_app_whatsappapproval" VALUES(1,'en','meta:102290129340398','approved','','shipped','','{"body": "Order {{1}} is on its way.", "examples": {"1": "1"}}',1,'2027-01-04 14:15:10.312281',12,2);
INSERT INTO "channels_app_whatsapppoll" VALUES(12,'4417046249004422096 331964276119269936 2027-01-04 14:15:05.547707+00:00',NULL,NULL,NULL);
INSERT INTO "channels_app_whatsapptemplate" VALUES(1,'common','2027-01-04 14:15:05.547686','2027-01-04 14:15:05.547707','utility','en','{"en": {"body": "Hello from us."}}',NULL);
INSERT INTO "channels_app_whatsapptemplate" VALUES(2,'shipped','2027-01-04 14:15:10.300170','2027-01-04 14:15:10.300194','utility','en','{"en": {"body": "Order {{1}} is on its way.", "examples": {"1": "1"}}}',3);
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
INSERT INTO "django_migrations" VALUES(1,'tenants','0001_initial','2027-01-04 14:14:47.889320');
INSERT INTO "django_migrations" VALUES(2,'contenttypes','0001_initial','2027-01-04 14:14:47.898853');
INSERT INTO "django_migrations" VALUES(3,'admin','0001_initial','2027-01-04 14:14:47.929260');
INSERT INTO "django_migrations" VALUES(4,'admin','0002_logentry_remove_auto_add','2027-01-04 14:14:47.947341');
INSERT INTO "django_migrations" VALUES(5,'admin','0003_logentry_add_action_flag_choices','2027-01-04 14:14:47.962877');
INSERT INTO "django_migrations" VALUES(6,'contenttypes','0002_remove_content_type_name','2027-01-04 14:14:48.009433');
INSERT INTO "django_migrations" VALUES(7,'auth','0001_initial','2027-01-04 14:14:48.081098');
INSERT INTO "django_migrations" VALUES(8,'auth','0002_alter_permission_name_max_length','2027-01-04 14:14:48.107603');
INSERT INTO "django_migrations" VALUES(9,'auth','0003_alter_user_email_max_length','2027-01-04 14:14:48.131237');
INSERT INTO "django_migrations" VALUES(10,'auth','0004_alter_user_username_opts','2027-01-04 14:14:48.143830');
INSERT INTO "django_migrations" VALUES(11,'auth','0005_alter_user_last_login_null','2027-01-04 14:14:48.158421');
INSERT INTO "django_migrations" VALUES(12,'auth','0006_require_contenttypes_0002','2027-01-04 14:14:48.169126');
INSERT INTO "django_migrations" VALUES(13,'auth','0007_alter_validators_add_error_messages','2027-01-04 14:14:48.184122');
INSERT INTO "django_migrations" VALUES(14,'auth','0008_alter_user_username_max_length','2027-01-04 14:14:48.205226');
INSERT INTO "django_migrations" VALUES(15,'auth','0009_alter_user_last_name_max_length','2027-01-04 14:14:48.211829');
INSERT INTO "django_migrations" VALUES(16,'auth','0010_alter_group_name_max_length','2027-01-04 14:14:48.243291');
INSERT INTO "django_migrations" VALUES(17,'auth','0011_update_proxy_permissions','2027-01-04 14:14:48.274205');
INSERT INTO "django_migrations" VALUES(18,'auth','0012_alter_user_first_name_max_length','2027-01-04 14:14:48.287982');
INSERT INTO "django_migrations" VALUES(19,'channels_app','0001_initial','2027-01-04 14:14:48.554068');
INSERT INTO "django_migrations" VALUES(20,'notifications','0001_initial','2027-01-04 14:14:57.160967');
INSERT INTO "django_migrations" VALUES(21,'notifications','0002_search_index','2027-01-04 14:14:57.646835');
INSERT INTO "django_migrations" VALUES(22,'sessions','0001_initial','2027-01-04 14:14:57.669269');
INSERT INTO "django_session" VALUES('vh514w197iytt7laii3yn1sk9o1ovw7q','.eJxVizsOwjAQBe_iGkX-fyg5A721Xm9wRORIsV0h7k4iUUD39GbmxSKMXuJotMclsysT7PL7JcAn1RN0qlB7mwBxG-dYt8dS23Qv-9b7Svn2Vf_6Aq0cseZGouSUpXY-C7RqRpQmGE8JhFUcjM9J4wEdD0YI5bTCEILNwhDN7P0Byco3fg:1xkipx:vG7f0dQmmeInzpHYvGWEzi0bauvw3gvMlfhHnHvyPP0','2027-01-18 14:15:01.313737');
INSERT INTO "notifications_allowance" VALUES(9,'[]');
INSERT INTO "notifications_allowance" VALUES(7,'[[1799072109.145636,1],[1799072109.372938,1],[1799072109.781433,1],[1799072110.112948,1]]');
INSERT INTO "notifications_attachment" VALUES(1,'all.bin','application/octet-stream',X'000102030405060708090A0B0C0D0E0F101112131415161718191A1B1C1D1E1F202122232425262728292A2B2C2D2E2F303132333435363738393A3B3C3D3E3F404142434445464748494A4B4C4D4E4F505152535455565758595A5B5C5D5E5F606162636465666768696A6B6C6D6E6F707172737475767778797A7B7C7D7E7F808182838485868788898A8B8C8D8E8F909192939495969798999A9B9C9D9E9FA0A1A2A3A4A5A6A7A8A9AAABACADAEAFB0B1B2B3B4B5B6B7B8B9BABBBCBDBEBFC0C1C2C3C4C5C6C7C8C9CACBCCCDCECFD0D1D2D3D4D5D6D7D8D9DADBDCDDDEDFE0E1E2E3E4E5E6E7E8E9EAEBECEDEEEFF0F1F2F3F4F5F6F7F8F9FAFBFCFDFEFF','01a2e10e0a0a72c4aec6ae3b6ace0840');
INSERT INTO "notifications_attempt" VALUES(1,1,'webhook','webhook',0,'temporary','The receiver answered HTTP 503.','POST http://127.0.0.1:38711
Content-Type: application/json
webhook-id: 01a2e10d-cba6-7738-832d-4f3ec5464d3b
webhook-timestamp: 1799072107
webhook-signature: [redacted]

{"id":"01a2e10d-cb83-72c3-9a22-50b1ed4b26c6","type":"hooked","source":"","created_at":"2027-01-04T14:15:07.395699Z","data":{"price": 19.90, "huge": 1e400, "note": "nul \u0000 订单"}}','HTTP 503 Service Unavailable
Content-Length: 8
Content-Type: application/octet-stream
Date: Mon, 04 Jan 2027 14:15:07 GMT
Server: Python/3.11 aiohttp/3.14.5

busy � �','2027-01-04 14:15:07.477151',1.568407400009164121e-01,2,'01a2e10dcba67738832d4f3ec5464d3b');
INSERT INTO "notifications_attempt" VALUES(2,2,'webhook','webhook',0,'sent','','POST http://127.0.0.1:38711
Content-Type: application/json
webhook-id: 01a2e10d-cba6-7738-832d-4f3ec5464d3b
webhook-timestamp: 1799072108
webhook-signature: [redacted]

{"id":"01a2e10d-cb83-72c3-9a22-50b1ed4b26c6","type":"hooked","source":"","created_at":"2027-01-04T14:15:07.395699Z","data":{"price": 19.90, "huge": 1e400, "note": "nul \u0000 订单"}}','HTTP 200 OK
Content-Length: 0
Date: Mon, 04 Jan 2027 14:15:08 GMT
Server: Python/3.11 aiohttp/3.14.5','2027-01-04 14:15:08.577727',3.31258000005618669093e-03,2,'01a2e10dcba67738832d4f3ec5464d3b');
INSERT INTO "notifications_attempt" VALUES(3,1,'common','capture',1,'sent','','Capture sms to +14155550123','Kept, not sent','2027-01-04 14:15:08.736702',8.91600011527771130204e-05,2,'01a2e10dd08274069f86e16167484ff2');
INSERT INTO "notifications_attempt" VALUES(4,1,'email','postmark',0,'bad_content','The provider answered HTTP 422: Forbidden attachment type. (ErrorCode 411)','POST http://127.0.0.1:41797/email
Content-Type: application/json
Accept: application/json
X-Postmark-Server-Token: [redacted]
Content-Length: 575

{"From": "Shop <shop@example.com>", "To": "buyer@example.com", "Subject": "Order 7 has shipped", "Headers": [{"Name": "List-Unsubscribe", "Value": "<http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwiY2F0ZWdvcmllcyIsIm9yZGVycyJd.kHTMqvRxhV1YmNbtTidg0QyByGgG6BDzHJoenCxj78o>"}, {"Name": "List-Unsubscribe-Post", "Value": "List-Unsubscribe=One-Click"}], "TextBody": "http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwiY2F0ZWdvcmllcyIsIm9yZGVycyJd.kHTMqvRxhV1YmNbtTidg0QyByGgG6BDzHJoenCxj78o", "Metadata": {"delivery_id": "01a2e10d-d22f-7301-a7d0-b0cb9ae2d476"}}','HTTP 422 Unprocessable Entity
Content-Type: application/json; charset=utf-8
Content-Length: 59
Date: Mon, 04 Jan 2027 14:15:09 GMT
Server: Python/3.11 aiohttp/3.14.5

{"ErrorCode": 411, "Message": "Forbidden attachment type."}','2027-01-04 14:15:09.165771',7.97788300005777273327e-02,2,'01a2e10dd22f7301a7d0b0cb9ae2d476');
INSERT INTO "notifications_attempt" VALUES(5,1,'email','postmark',0,'sent','','POST http://127.0.0.1:41797/email
Content-Type: application/json
Accept: application/json
X-Postmark-Server-Token: [redacted]
Content-Length: 575

{"From": "Shop <shop@example.com>", "To": "buyer@example.com", "Subject": "Order 8 has shipped", "Headers": [{"Name": "List-Unsubscribe", "Value": "<http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwiY2F0ZWdvcmllcyIsIm9yZGVycyJd.kHTMqvRxhV1YmNbtTidg0QyByGgG6BDzHJoenCxj78o>"}, {"Name": "List-Unsubscribe-Post", "Value": "List-Unsubscribe=One-Click"}], "TextBody": "http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwiY2F0ZWdvcmllcyIsIm9yZGVycyJd.kHTMqvRxhV1YmNbtTidg0QyByGgG6BDzHJoenCxj78o", "Metadata": {"delivery_id": "01a2e10d-d316-762d-8ee8-847850678638"}}','HTTP 200 OK
Content-Type: application/json; charset=utf-8
Content-Length: 113
Date: Mon, 04 Jan 2027 14:15:09 GMT
Server: Python/3.11 aiohttp/3.14.5

{"ErrorCode": 0, "Message": "OK", "MessageID": "375b411d-5a53-4872-a06b-46de994570e5", "To": "buyer@example.com"}','2027-01-04 14:15:09.405153',3.67237099999329075217e-02,2,'01a2e10dd316762d8ee8847850678638');
INSERT INTO "notifications_attempt" VALUES(6,1,'email','postmark',0,'sent','','POST http://127.0.0.1:41797/email
Content-Type: application/json
Accept: application/json
X-Postmark-Server-Token: [redacted]
Content-Length: 575

{"From": "Shop <shop@example.com>", "To": "buyer@example.com", "Subject": "Order 9 has shipped", "Headers": [{"Name": "List-Unsubscribe", "Value": "<http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwiY2F0ZWdvcmllcyIsIm9yZGVycyJd.kHTMqvRxhV1YmNbtTidg0QyByGgG6BDzHJoenCxj78o>"}, {"Name": "List-Unsubscribe-Post", "Value": "List-Unsubscribe=One-Click"}], "TextBody": "http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwiY2F0ZWdvcmllcyIsIm9yZGVycyJd.kHTMqvRxhV1YmNbtTidg0QyByGgG6BDzHJoenCxj78o", "Metadata": {"delivery_id": "01a2e10d-d48e-7275-8f2e-15cb960ed20a"}}','HTTP 200 OK
Content-Type: application/json; charset=utf-8
Content-Length: 113
Date: Mon, 04 Jan 2027 14:15:09 GMT
Server: Python/3.11 aiohttp/3.14.5

{"ErrorCode": 0, "Message": "OK", "MessageID": "e2d1aefe-d539-457a-936f-c27ed76d0a62", "To": "buyer@example.com"}','2027-01-04 14:15:09.865127',1.67959199989127228037e-02,2,'01a2e10dd48e72758f2e15cb960ed20a');
INSERT INTO "notifications_attempt" VALUES(7,1,'email','postmark',0,'sent','','POST http://127.0.0.1:41797/email
Content-Type: application/json
Accept: application/json
X-Postmark-Server-Token: [redacted]
Content-Length: 580

{"From": "Shop <shop@example.com>", "To": "leaver@example.com", "Subject": "Order 9 has shipped", "Headers": [{"Name": "List-Unsubscribe", "Value": "<http://tidings.example.com/preferences/WzIsImxlYXZlciIsIiIsImNhdGVnb3JpZXMiLCJvcmRlcnMiXQ.R-JET4VVby2IETVx-qOvuOIMgfYpP4rNQL_QBA4xYv8>"}, {"Name": "List-Unsubscribe-Post", "Value": "List-Unsubscribe=One-Click"}], "TextBody": "http://tidings.example.com/preferences/WzIsImxlYXZlciIsIiIsImNhdGVnb3JpZXMiLCJvcmRlcnMiXQ.R-JET4VVby2IETVx-qOvuOIMgfYpP4rNQL_QBA4xYv8", "Metadata": {"delivery_id": "01a2e10d-d607-734a-845c-3e3ada79a377"}}','HTTP 200 OK
Content-Type: application/json; charset=utf-8
Content-Length: 114
Date: Mon, 04 Jan 2027 14:15:10 GMT
Server: Python/3.11 aiohttp/3.14.5

{"ErrorCode": 0, "Message": "OK", "MessageID": "fb0dbabe-81a6-493a-afc8-afab2fee2226", "To": "leaver@example.com"}','2027-01-04 14:15:10.130158',7.41601000117952935398e-03,2,'01a2e10dd607734a845c3e3ada79a377');
INSERT INTO "notifications_attempt" VALUES(8,1,'email','smtp',0,'bad_content','The mail server answered the message with 554 5.6.0 Message refused','SMTP 127.0.0.1:38491 (none)
MAIL FROM:<hello@acme.example>
RCPT TO:<clerk@example.com>


From: Acme <hello@acme.example>
To: clerk@example.com
Subject: Replayed
Date: Mon, 04 Jan 2027 14:15:10 +0000
Message-ID: <01a2e10d-d84e-7685-862e-9b898c677957@acme.example>
List-Unsubscribe: <http://tidings.example.com/preferences/WzMsImNsZXJrIiwiIiwicnVsZXMiLCJtYWlsZWQiXQ.KZuf4sX_olCLFvhEGg0AtEKXHUCPMt-_xQETCj8PxFY>
List-Unsubscribe-Post: List-Unsubscribe=One-Click
MIME-Version: 1.0','MAIL FROM:<hello@acme.example>: 250 OK
RCPT TO:<clerk@example.com>: 250 OK
DATA: 354 End data with <CR><LF>.<CR><LF>
Message: 554 5.6.0 Message refused','2027-01-04 14:15:10.717195',6.87768300012976396829e-02,3,'01a2e10dd84e7685862e9b898c677957');
INSERT INTO "notifications_attempt" VALUES(9,1,'email','smtp',0,'sent','','SMTP 127.0.0.1:38491 (none)
MAIL FROM:<hello@acme.example>
RCPT TO:<supplier@example.com>


From: Acme <hello@acme.example>
To: supplier@example.com
Subject: Uploaded
Date: Mon, 04 Jan 2027 14:15:11 +0000
Message-ID: <01a2e10d-d9cc-774a-8282-ea0c303d8190@acme.example>
List-Unsubscribe: <http://tidings.example.com/preferences/WzMsIiIsInN1cHBsaWVyQGV4YW1wbGUuY29tIiwicnVsZXMiLCIoZGlyZWN0KSJd.6hhwGLg96OfTS76AYwRAvwv1fyMXEdDQ8wiMQ8zlddE>
List-Unsubscribe-Post: List-Unsubscribe=One-Click
MIME-Version: 1.0','MAIL FROM:<hello@acme.example>: 250 OK
RCPT TO:<supplier@example.com>: 250 OK
DATA: 354 End data with <CR><LF>.<CR><LF>
Message: 250 2.0.0 Queued','2027-01-04 14:15:11.076650',5.23467899984098039567e-02,3,'01a2e10dd9cc774a8282ea0c303d8190');
INSERT INTO "notifications_bulkjob" VALUES(1,'replay','{}',0,'operator@example.com','running','',NULL,0,0,NULL,'2027-01-04 14:15:21.783559','2027-01-04 14:15:21.783559',NULL,3);
INSERT INTO "notifications_dailycount" VALUES(1,'email',3,'2027-01-04 21:00:00',3304316968167624023,1000,900,NULL,2);
INSERT INTO "notifications_delivery" VALUES('01a2e10dc663736fb843da8839ccb749','buyer','{}','in_app','buyer','{"channel":"in_app","template":"order","throttle":{"count":9,"seconds":86400},"rule":"shown","version":2,"version_id":"01a2e10d-c3ce-759c-842f-526722bc1fe1"}',29,'',0,1,'delivered','','','2027-01-04 14:15:07.131621',NULL,NULL,NULL,1,NULL,0,0,0,'{"subject":"Order 1 has shipped","text":"http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwicnVsZXMiLCJzaG93biJd.ue_Y997tgFH3kj_I5F23thFeXfaMv39SMh8HFHuNHi8"}',NULL,'2027-01-04 14:15:06.055684','2027-01-04 14:15:07.251913',2,'01a2e10dc62e7133ba0ad4d27a5c7f23','2:in_app:','01a2e10dc66175b8899a5c69a1ad8bc5');
INSERT INTO "notifications_delivery" VALUES('01a2e10dc7927428aba1054c7a9f8418','buyer','{}','in_app','buyer','{"channel":"in_app","template":"order","throttle":{"count":9,"seconds":86400},"rule":"shown","version":2,"version_id":"01a2e10d-c3ce-759c-842f-526722bc1fe1"}',29,'',0,1,'delivered','','','2027-01-04 14:15:06.385613',NULL,NULL,NULL,1,NULL,0,0,0,'{"subject":"Order 2 has shipped","text":"http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwicnVsZXMiLCJzaG93biJd.ue_Y997tgFH3kj_I5F23thFeXfaMv39SMh8HFHuNHi8"}',NULL,'2027-01-04 14:15:06.385613','2027-01-04 14:15:06.490186',2,'01a2e10dc7757274b334e9ff0cc45ff6','2:in_app:','01a2e10dc7927428aba1054b22da1a56');
INSERT INTO "notifications_delivery" VALUES('01a2e10dc87274f9822e55e24c9aed28','buyer','{}','in_app','buyer','{"channel":"in_app","template":"order","throttle":{"count":9,"seconds":86400},"rule":"shown","version":2,"version_id":"01a2e10d-c3ce-759c-842f-526722bc1fe1"}',29,'',0,1,'delivered','','','2027-01-04 14:15:06.606299',NULL,NULL,NULL,1,NULL,0,0,0,'{"subject":"Order 3 has shipped","text":"http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwicnVsZXMiLCJzaG93biJd.ue_Y997tgFH3kj_I5F23thFeXfaMv39SMh8HFHuNHi8"}',NULL,'2027-01-04 14:15:06.606299','2027-01-04 14:15:06.729405',2,'01a2e10dc85c774abf74fca4172cd5e8','2:in_app:','01a2e10dc87274f9822e55e196936276');
INSERT INTO "notifications_delivery" VALUES('01a2e10dc95f77d981f3d2de751a862d','buyer','{}','in_app','buyer','{"channel":"in_app","template":"order","throttle":{"count":9,"seconds":86400},"rule":"shown","version":2,"version_id":"01a2e10d-c3ce-759c-842f-526722bc1fe1"}',29,'',0,1,'delivered','','','2027-01-04 14:15:06.846922',NULL,NULL,NULL,1,NULL,0,0,0,'{"subject":"Order 4 has shipped","text":"http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwicnVsZXMiLCJzaG93biJd.ue_Y997tgFH3kj_I5F23thFeXfaMv39SMh8HFHuNHi8"}',NULL,'2027-01-04 14:15:06.846922','2027-01-04 14:15:06.976298',2,'01a2e10dc94a7740a96780287378f7eb','2:in_app:','01a2e10dc95f77d981f3d2dd06dd106b');
INSERT INTO "notifications_delivery" VALUES('01a2e10dcba67738832d4f3ec5464d3b',NULL,'{}','webhook','http://127.0.0.1:38711','{"channel":"webhook","rule":"hooked"}',64,'webhook',0,1,'sent','','','2027-01-04 14:15:08.561433',NULL,NULL,NULL,1,NULL,0,2,1,NULL,NULL,'2027-01-04 14:15:07.422740','2027-01-04 14:15:08.581040',2,'01a2e10dcb8372c39a2250b1ed4b26c6','2:webhook:8','01a2e10dcba67738832d4f3d057bb10d');
INSERT INTO "notifications_delivery" VALUES('01a2e10dd08274069f86e16167484ff2','buyer','{}','sms','+14155550123','{"channel":"sms","template":"common","rule":"texted","version":1,"version_id":"01a2e10d-c424-7782-b843-0d0823660db3"}',35,'common',0,1,'sent','','','2027-01-04 14:15:08.674299',NULL,NULL,NULL,1,NULL,0,1,0,NULL,NULL,'2027-01-04 14:15:08.674299','2027-01-04 14:15:08.736791',2,'01a2e10dd068720693dd9e23b43404ee','2:sms:9','01a2e10dd08274069f86e16066988297');
INSERT INTO "notifications_delivery" VALUES('01a2e10dd13970c38e4af1f8c5794442',NULL,'{"email":"gone@example.com"}','email','gone@example.com','{"channel":"email","template":"order","rule":"mailed","category":"orders","version":2,"version_id":"01a2e10d-c3ce-759c-842f-526722bc1fe1"}',50,'email',0,1,'skipped','suppressed','The address is on the suppression list (manual).','2027-01-04 14:15:08.851853',NULL,NULL,NULL,1,NULL,0,0,0,NULL,NULL,'2027-01-04 14:15:08.851853','2027-01-04 14:15:08.901693',2,'01a2e10dd0f874b4b010a76656c6a77a','2:email:7','01a2e10dd13970c38e4af1f7e48b5793');
INSERT INTO "notifications_delivery" VALUES('01a2e10dd1ba704a99d3dd333df84157','buyer','{}','email','buyer@example.com','{"channel":"email","template":"order","rule":"mailed","category":"orders","version":2,"version_id":"01a2e10d-c3ce-759c-842f-526722bc1fe1"}',29,'email',0,1,'cancelled','cancelled','','2027-01-05 14:15:08.973480',NULL,NULL,NULL,0,NULL,0,0,0,NULL,NULL,'2027-01-04 14:15:08.985924','2027-01-04 14:15:09.063778',2,'01a2e10dd1ae75d09350fd6fa966a409','2:email:7','01a2e10dd1ba704a99d3dd32fed7745f');
INSERT INTO "notifications_delivery" VALUES('01a2e10dd22f7301a7d0b0cb9ae2d476','buyer','{}','email','buyer@example.com','{"channel":"email","template":"order","rule":"mailed","category":"orders","version":2,"version_id":"01a2e10d-c3ce-759c-842f-526722bc1fe1"}',29,'email',0,1,'failed','bad_content','The provider answered HTTP 422: Forbidden attachment type. (ErrorCode 411)','2027-01-04 14:15:09.102512',NULL,NULL,NULL,1,NULL,0,1,0,'{"subject":"Order 7 has shipped","text":"http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwiY2F0ZWdvcmllcyIsIm9yZGVycyJd.kHTMqvRxhV1YmNbtTidg0QyByGgG6BDzHJoenCxj78o"}',NULL,'2027-01-04 14:15:09.102512','2027-01-04 14:15:09.245550',2,'01a2e10dd21e730bbb57f37bf8476676','2:email:7','01a2e10dd22f7301a7d0b0cade001fff');
INSERT INTO "notifications_delivery" VALUES('01a2e10dd316762d8ee8847850678638','buyer','{}','email','buyer@example.com','{"channel":"email","template":"order","rule":"mailed","category":"orders","version":2,"version_id":"01a2e10d-c3ce-759c-842f-526722bc1fe1"}',29,'email',0,1,'sent','','','2027-01-04 14:15:09.333752',NULL,NULL,NULL,1,NULL,0,1,0,'{"subject":"Order 8 has shipped","text":"http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwiY2F0ZWdvcmllcyIsIm9yZGVycyJd.kHTMqvRxhV1YmNbtTidg0QyByGgG6BDzHJoenCxj78o"}','375b411d-5a53-4872-a06b-46de994570e5','2027-01-04 14:15:09.333752','2027-01-04 14:15:09.441877',2,'01a2e10dd3097423b881d8ec9a0e8c66','2:email:7','01a2e10dd316762d8ee88477d2dab921');
INSERT INTO "notifications_delivery" VALUES('01a2e10dd48e72758f2e15cb960ed20a','buyer','{"email":"buyer@example.com"}','email','buyer@example.com','{"channel":"email","template":"order","rule":"mailed","category":"orders","version":2,"version_id":"01a2e10d-c3ce-759c-842f-526722bc1fe1"}',64,'email',0,1,'delivered','','','2027-01-04 14:15:09.709558',NULL,NULL,NULL,1,NULL,0,1,0,'{"subject":"Order 9 has shipped","text":"http://tidings.example.com/preferences/WzIsImJ1eWVyIiwiIiwiY2F0ZWdvcmllcyIsIm9yZGVycyJd.kHTMqvRxhV1YmNbtTidg0QyByGgG6BDzHJoenCxj78o"}','e2d1aefe-d539-457a-936f-c27ed76d0a62','2027-01-04 14:15:09.709558','2027-01-04 14:15:09.881923',2,'01a2e10dd47a73ea85300ecf062cca76','2:email:7','01a2e10dd48e72758f2e15cae1026a7c');
INSERT INTO "notifications_delivery" VALUES('01a2e10dd607734a845c3e3ada79a377','leaver','{"email":"leaver@example.com"}','email','leaver@example.com','{"channel":"email","template":"order","rule":"mailed","category":"orders","version":2,"version_id":"01a2e10d-c3ce-759c-842f-526722bc1fe1"}',66,'email',0,1,'bounced','hard_bounce','','2027-01-04 14:15:10.087179',NULL,NULL,NULL,1,NULL,0,1,0,'{"subject":"Order 9 has shipped","text":"http://tidings.example.com/preferences/WzIsImxlYXZlciIsIiIsImNhdGVnb3JpZXMiLCJvcmRlcnMiXQ.R-JET4VVby2IETVx-qOvuOIMgfYpP4rNQL_QBA4xYv8"}','fb0dbabe-81a6-493a-afc8-afab2fee2226','2027-01-04 14:15:10.087179','2027-01-04 14:15:10.137574',2,'01a2e10dd5f672cdaa6ff5f160a5b287','2:email:7','01a2e10dd607734a845c3e39cda56728');
INSERT INTO "notifications_delivery" VALUES('01a2e10dd84e7685862e9b898c677957','clerk','{}','email','clerk@example.com','{"channel":"email","template":"plain","rule":"mailed","version":1,"version_id":"01a2e10d-d733-7660-a937-39780a1e3e20"}',40,'email',0,1,'failed','bad_content','The mail server answered the message with 554 5.6.0 Message refused','2027-01-04 14:15:10.650518',NULL,NULL,NULL,1,NULL,0,1,0,'{"subject":"Replayed","text":"Hello\n\n-- \nUnsubscribe or manage preferences: http://tidings.example.com/preferences/WzMsImNsZXJrIiwiIiwicnVsZXMiLCJtYWlsZWQiXQ.KZuf4sX_olCLFvhEGg0AtEKXHUCPMt-_xQETCj8PxFY"}',NULL,'2027-01-04 14:15:10.650518','2027-01-04 14:15:10.785972',3,'01a2e10dd8337789a48965d24b1e9c0d','3:email:10','01a2e10dd84777ddac39c8a4e6fad8e8');
INSERT INTO "notifications_delivery" VALUES('01a2e10dd9cc774a8282ea0c303d8190',NULL,'{"email":"supplier@example.com"}','email','supplier@example.com','{"channel":"email","template":"plain","version":1,"version_id":"01a2e10d-d733-7660-a937-39780a1e3e20"}',155,'email',0,2,'sent','','','2027-01-04 14:15:11.051633',NULL,NULL,NULL,1,NULL,0,1,0,'{"subject":"Uploaded","text":"Hello\n\n-- \nUnsubscribe or manage preferences: http://tidings.example.com/preferences/WzMsIiIsInN1cHBsaWVyQGV4YW1wbGUuY29tIiwicnVsZXMiLCIoZGlyZWN0KSJd.6hhwGLg96OfTS76AYwRAvwv1fyMXEdDQ8wiMQ8zlddE"}','<01a2e10d-d9cc-774a-8282-ea0c303d8190@acme.example>','2027-01-04 14:15:11.051633','2027-01-04 14:15:11.128997',3,'01a2e10dd9af7381945f4a4ea1947281','3:email:10','01a2e10dd9cc774a8282ea0bc3a736d7');
INSERT INTO "notifications_delivery" VALUES('01a2e10e043972d88d397832d84be698',NULL,'{}','webhook','http://127.0.0.1:38711','{"channel":"webhook","rule":"hooked"}',86,'webhook',0,1,'sending','','','2027-01-04 14:15:21.873487',NULL,NULL,17192087905549849,1,'2027-01-04 14:15:35.459023',0,0,0,NULL,NULL,'2027-01-04 14:15:21.873487',NULL,3,'01a2e10e03de719085a2561db0537f3c','3:webhook:11','01a2e10e0413751ba08ce853ef103cd7');
INSERT INTO "notifications_delivery" VALUES('01a2e10e054577ae86f49dea6211b718','driver','{}','email','driver@example.com','{"channel":"email","template":"plain","rule":"mailed","version":1,"version_id":"01a2e10d-d733-7660-a937-39780a1e3e20"}',52,'email',0,1,'pending','','','2027-01-04 14:15:22.151411','2027-01-05 14:15:22.125728',NULL,NULL,0,NULL,0,0,0,NULL,NULL,'2027-01-04 14:15:22.151411',NULL,3,'01a2e10e050d728ba88450de31b9ebc9','3:email:10','01a2e10e054577ae86f49de9f6224256');
INSERT INTO "notifications_delivery" VALUES('01a2e10e05f672cd9a87170af6bf3626','driver','{}','email','driver@example.com','{"channel":"email","template":"plain","rule":"mailed","version":1,"version_id":"01a2e10d-d733-7660-a937-39780a1e3e20"}',42,'email',0,1,'pending','','','2027-01-04 14:15:24.311309',NULL,NULL,NULL,0,NULL,0,0,0,NULL,NULL,'2027-01-04 14:15:22.357731',NULL,3,'01a2e10e05cd72739aa7aa48ddbdf10f','3:email:10','01a2e10e05f672cd9a8717091de42e37');
INSERT INTO "notifications_delivery" VALUES('01a2e10e064a72918ce64506a3728763','driver','{}','email','driver@example.com','{"channel":"email","template":"plain","rule":"mailed","version":1,"version_id":"01a2e10d-d733-7660-a937-39780a1e3e20"}',40,'email',0,1,'pending','','','2027-01-11 14:15:22.400045',NULL,NULL,NULL,0,NULL,0,0,0,NULL,NULL,'2027-01-04 14:15:22.442304',NULL,3,'01a2e10e062471f881c1c2f59d7061ce','3:email:10','01a2e10e064a72918ce64505909541cb');
INSERT INTO "notifications_delivery" VALUES('01a2e10e06ec7557bfad33d7fc16ab1d','driver','{}','in_app','driver','{"channel":"in_app","template":"plain","rule":"shown","version":1,"version_id":"01a2e10d-d733-7660-a937-39780a1e3e20"}',40,'',0,1,'pending','','','2027-01-04 14:15:22.589916',NULL,NULL,NULL,0,NULL,0,0,0,NULL,NULL,'2027-01-04 14:15:22.589916',NULL,3,'01a2e10e06bd77b2b43723dddac84761','3:in_app:','01a2e10e06ec7557bfad33d6e3fa4104');
INSERT INTO "notifications_delivery" VALUES('01a2e10e07337463a2ffac079a925d91',NULL,'{"phone":"+14155550124"}','whatsapp','+14155550124','{"channel":"whatsapp","whatsapp_template":"shipped","parameters":{"body":{"1":"{{ data.order }}"}},"rule":"chatted"}',46,'whatsapp',0,1,'pending','','','2027-01-04 14:15:22.675480',NULL,NULL,NULL,0,NULL,0,0,0,NULL,NULL,'2027-01-04 14:15:22.675480',NULL,3,'01a2e10e071872c49bb7a13a8aecd59a','3:whatsapp:12','01a2e10e07337463a2ffac0664e61c7a');
INSERT INTO "notifications_delivery" VALUES('01a2e10e077875848735bffadccfe7a2','packer','{}','email','packer@example.com','{"channel":"email","template":"listed","digest":{"window":1},"rule":"gathered","version":1,"version_id":"01a2e10d-d76f-7725-9bde-f117c3de68e6"}',26,'email',0,1,'pending','digesting','It gathers further events until it is due.','2027-01-04 14:15:23.744188',NULL,'a30d9c95a59b4aaa4c31e1c77a717db0d46d0c7688fe970dfe1d6c67ce78b5d7',NULL,0,NULL,0,0,0,NULL,NULL,'2027-01-04 14:15:22.744188',NULL,3,'01a2e10e076077e5aae01117688f2310','3:email:10','01a2e10e077875848735bff9126f18c0');
INSERT INTO "notifications_delivery" VALUES('01a2e10e094673b0a6e06ebd4feabaac','driver','{}','email','driver@example.com','{"channel":"email","template":"plain","rule":"mailed","version":1,"version_id":"01a2e10d-d733-7660-a937-39780a1e3e20"}',80,'email',0,1,'pending','','','2027-01-04 14:15:23.206458',NULL,NULL,NULL,0,NULL,0,0,0,NULL,NULL,'2027-01-04 14:15:23.206458',NULL,3,'01a2e10e0936745e9950897c47fc2282','3:email:10','01a2e10e094673b0a6e06ebc73ea62cd');
INSERT INTO "notifications_device" VALUES(1,'device-1','web','','2027-01-04 14:15:05.900090',2,1);
INSERT INTO "notifications_digestentry" VALUES('01a2e10e077c7448b369cb0b6b9fd966',0,'2027-01-04 14:15:22.744188',NULL,'','01a2e10e077875848735bffadccfe7a2',3,'01a2e10e076077e5aae01117688f2310','01a2e10e077875848735bff9126f18c0');
INSERT INTO "notifications_digestentry" VALUES('01a2e10e07c77737ae89002e3c5b9d15',0,'2027-01-04 14:15:22.822739',NULL,'','01a2e10e077875848735bffadccfe7a2',3,'01a2e10e07af73c9ac805d739027ed07','01a2e10e07c77737ae89002c367ea5de');
INSERT INTO "notifications_digestentry" VALUES('01a2e10e082471e8855f93953b65faba',0,'2027-01-04 14:15:22.915795',NULL,'','01a2e10e077875848735bffadccfe7a2',3,'01a2e10e081477fb97b5e332266f2ca9','01a2e10e082471e8855f93936b38c15e');
INSERT INTO "notifications_digestentry" VALUES('01a2e10e088272c1bb963fe654fad729',0,'2027-01-04 14:15:24.986862',NULL,'{"id":"01a2e10e-0882-72c1-bb96-3fe5b53088c5","tenant_id":3,"event_id":"01a2e10e-086c-7532-95af-81caf70ae9a8","notification_id":"01a2e10e-0882-72c1-bb96-3fe4fa7441ac","recipient":"clerk","person":"{}","channel":"email","address":"clerk@example.com","step":"{\"channel\":\"email\",\"template\":\"listed\",\"digest\":{\"window\":1},\"rule\":\"gathered\",\"version\":1,\"version_id\":\"01a2e10d-d76f-7725-9bde-f117c3de68e6\"}","size":25,"lane_id":"3:email:10","config":"email","pinned":false,"priority":1,"due_at":"2027-01-04T14:15:25.986862Z","expires_at":null,"created_at":"2027-01-04T14:15:23.009885Z","status":"pending","reason":"digesting","detail":"It gathers further events until it is due.","ended_at":null,"digest_key":"a1a800e161793e78b07465becca9c5bdea9895d79bac2e3db272bc1855cfc2b0"}',NULL,3,'01a2e10e086c753295af81caf70ae9a8','01a2e10e088272c1bb963fe4fa7441ac');
INSERT INTO "notifications_erasure" VALUES('01a2e10e0936745e9950897c47fc2282');
INSERT INTO "notifications_event" VALUES('01a2e10dc62e7133ba0ad4d27a5c7f23','event','shown','','{"order":1}','{"to":["buyer"]}','{}',29,1,NULL,0,0,'routed','','[{"rule":"shown","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:06.030645',2);
INSERT INTO "notifications_event" VALUES('01a2e10dc7757274b334e9ff0cc45ff6','event','shown','','{"order":2}','{"to":["buyer"]}','{}',29,1,NULL,0,0,'routed','','[{"rule":"shown","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:06.357618',2);
INSERT INTO "notifications_event" VALUES('01a2e10dc85c774abf74fca4172cd5e8','event','shown','','{"order":3}','{"to":["buyer"]}','{}',29,1,NULL,0,0,'routed','','[{"rule":"shown","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:06.588540',2);
INSERT INTO "notifications_event" VALUES('01a2e10dc94a7740a96780287378f7eb','event','shown','','{"order":4}','{"to":["buyer"]}','{}',29,1,NULL,0,0,'routed','','[{"rule":"shown","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:06.826740',2);
INSERT INTO "notifications_event" VALUES('01a2e10dcb8372c39a2250b1ed4b26c6','ingest','hooked','','{"price": 19.90, "huge": 1e400, "note": "nul \u0000 订单"}','{}','{}',64,1,NULL,0,0,'routed','','[{"rule":"hooked","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:07.395699',2);
INSERT INTO "notifications_event" VALUES('01a2e10dd068720693dd9e23b43404ee','event','texted','','{}','{}','{}',35,1,NULL,1,1,'routed','','[{"rule":"texted","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:08.648629',2);
INSERT INTO "notifications_event" VALUES('01a2e10dd0f874b4b010a76656c6a77a','event','mailed','','{"order":5}','{"to":[{"email":"gone@example.com"}]}','{}',50,1,NULL,0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:08.792873',2);
INSERT INTO "notifications_event" VALUES('01a2e10dd18272a09be3da3e041fc012','event','unheard','','{"note":"nul \u0000 tab \t line \n slash \\N quote ''\" طلب 订单 🚚"}','{"to":[]}','{}',86,1,NULL,0,0,'unmatched','no_rule','[]','2027-01-04 14:15:08.930706',2);
INSERT INTO "notifications_event" VALUES('01a2e10dd1ae75d09350fd6fa966a409','event','mailed','','{"order":6}','{"to":["buyer"]}','{}',29,1,'2027-01-05 14:15:08.973480',0,0,'cancelled','cancelled','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:08.974862',2);
INSERT INTO "notifications_event" VALUES('01a2e10dd21e730bbb57f37bf8476676','event','mailed','','{"order":7}','{"to":["buyer"]}','{}',29,1,NULL,0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:09.086069',2);
INSERT INTO "notifications_event" VALUES('01a2e10dd3097423b881d8ec9a0e8c66','event','mailed','','{"order":8}','{"to":["buyer"]}','{}',29,1,NULL,0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:09.321696',2);
INSERT INTO "notifications_event" VALUES('01a2e10dd47a73ea85300ecf062cca76','event','mailed','','{"order":9}','{"to":[{"email":"buyer@example.com","id":"buyer"}]}','{}',64,1,NULL,0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:09.690162',2);
INSERT INTO "notifications_event" VALUES('01a2e10dd5f672cdaa6ff5f160a5b287','event','mailed','','{"order":9}','{"to":[{"email":"leaver@example.com","id":"leaver"}]}','{}',66,1,NULL,0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:10.070531',2);
INSERT INTO "notifications_event" VALUES('01a2e10dd8337789a48965d24b1e9c0d','event','mailed','','{"subject":"Replayed"}','{"to":["clerk"]}','{}',40,1,NULL,0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:10.643222',3);
INSERT INTO "notifications_event" VALUES('01a2e10dd9af7381945f4a4ea1947281','send','send','','{"email":"supplier@example.com","subject":"Uploaded"}','{"to":[{"email":"supplier@example.com"}],"priority":2,"step":{"channel":"email","template":"plain"}}','{}',155,2,NULL,0,0,'routed','','[]','2027-01-04 14:15:11.023874',3);
INSERT INTO "notifications_event" VALUES('01a2e10e03de719085a2561db0537f3c','event','hooked','','{"note":"nul \u0000 tab \t line \n slash \\N quote ''\" طلب 订单 🚚"}','{"to":[]}','{}',86,1,NULL,0,0,'routed','','[{"rule":"hooked","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:21.822862',3);
INSERT INTO "notifications_event" VALUES('01a2e10e050d728ba88450de31b9ebc9','event','mailed','','{"subject":"Pending"}','{"to":["driver"],"ttl":86400}','{}',52,1,NULL,0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:22.125728',3);
INSERT INTO "notifications_event" VALUES('01a2e10e05cd72739aa7aa48ddbdf10f','event','mailed','','{"subject":"Scheduled"}','{"to":["driver"]}','{}',42,1,'2027-01-04 14:15:24.311309',0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:22.317616',3);
INSERT INTO "notifications_event" VALUES('01a2e10e062471f881c1c2f59d7061ce','event','mailed','','{"subject":"Not yet"}','{"to":["driver"]}','{}',40,1,'2027-01-11 14:15:22.400045',0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:22.404088',3);
INSERT INTO "notifications_event" VALUES('01a2e10e06817680af2249b2860a241a','event','mailed','','{"subject":"Expanded"}','{"to":[{"topic":"crew"}]}','{}',49,1,NULL,0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:22.497187',3);
INSERT INTO "notifications_event" VALUES('01a2e10e06bd77b2b43723dddac84761','event','shown','','{"subject":"Awaited"}','{"to":["driver"]}','{}',40,1,NULL,0,0,'routed','','[{"rule":"shown","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:22.557493',3);
INSERT INTO "notifications_event" VALUES('01a2e10e071872c49bb7a13a8aecd59a','event','chatted','','{"order":7}','{"to":[{"phone":"+14155550124"}]}','{}',46,1,NULL,0,0,'routed','','[{"rule":"chatted","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:22.648506',3);
INSERT INTO "notifications_event" VALUES('01a2e10e076077e5aae01117688f2310','event','gathered','','{"n":1}','{"to":["packer"]}','{}',26,1,NULL,0,0,'routed','','[{"rule":"gathered","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:22.720586',3);
INSERT INTO "notifications_event" VALUES('01a2e10e07af73c9ac805d739027ed07','event','gathered','','{"n":2}','{"to":["packer"]}','{}',26,1,NULL,0,0,'routed','','[{"rule":"gathered","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:22.799133',3);
INSERT INTO "notifications_event" VALUES('01a2e10e081477fb97b5e332266f2ca9','event','gathered','','{"n":0}','{"to":["packer"]}','{}',26,1,NULL,0,0,'cancelled','cancelled','[{"rule":"gathered","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:22.900354',3);
INSERT INTO "notifications_event" VALUES('01a2e10e086c753295af81caf70ae9a8','event','gathered','','{"n":3}','{"to":["clerk"]}','{}',25,1,'2027-01-04 14:15:24.986862',0,0,'routed','','[{"rule":"gathered","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:22.988339',3);
INSERT INTO "notifications_event" VALUES('01a2e10e0936745e9950897c47fc2282','event','mailed','','{"subject":"Shared"}','{"to":["driver"]}','{}',80,1,NULL,0,0,'routed','','[{"rule":"mailed","matched":true,"reason":"","detail":""}]','2027-01-04 14:15:23.190113',3);
INSERT INTO "notifications_event" VALUES('01a2e10e0a0a72c4aec6ae3b6ace0840','send','send','','{}','{"to":["driver"],"step":{"channel":"email"}}','{"content":{"subject":"Unrouted","text":"Hi"},"attachments":1}',364,1,NULL,0,0,'received','','[]','2027-01-04 14:15:23.402744',3);
INSERT INTO "notifications_expansion" VALUES(1,'{"steps":[{"channel":"email","template":"plain","rule":"mailed","version":1,"version_id":"01a2e10d-d733-7660-a937-39780a1e3e20"}],"key":"mailed","event_type":"mailed","source":"","condition":"","to":[],"category":"","required":false,"priority":null,"ttl":null,"copied":true}','[1]','[]',0,1,'2027-01-04 14:15:22.517030','01a2e10e06817680af2249b2860a241a',3);
INSERT INTO "notifications_feed" VALUES(2,7);
INSERT INTO "notifications_heartbeat" VALUES('b4aaa0a992e846e59c7028f7be434876','worker','["deliver_webhook"]','2027-01-04 14:15:21.234508');
INSERT INTO "notifications_heartbeat" VALUES('e13e7f57d94c4953a112e5f1454489a6','beat','[]','2027-01-04 14:15:21.355657');
INSERT INTO "notifications_idempotencykey" VALUES(1,'once','7ab6bec03027abf3f64d21cf0824844ecea4428af8c5dd91725f24a86bb00d83','["01a2e10d-d309-7423-b881-d8ec9a0e8c66"]','2027-01-04 14:15:09.321696',2);
INSERT INTO "notifications_inbox" VALUES(1,2,7,7);
INSERT INTO "notifications_lane" VALUES('2:in_app:','in_app',NULL,0,'2027-01-04 14:15:07.192492',0,'','','2000-01-01 00:00:00','2000-01-01 00:00:00','2000-01-01 00:00:00',3304316968167624023,0,NULL,2);
INSERT INTO "notifications_lane" VALUES('2:webhook:8','webhook',NULL,0,'2027-01-04 14:15:08.563871',0,'','','2000-01-01 00:00:00','2000-01-01 00:00:00','2000-01-01 00:00:00',3304316968167624023,0,8,2);
INSERT INTO "notifications_lane" VALUES('2:sms:9','sms',NULL,0,'2027-01-04 14:15:08.698945',0,'','','2000-01-01 00:00:00','2000-01-01 00:00:00','2000-01-01 00:00:00',3304316968167624023,0,9,2);
INSERT INTO "notifications_lane" VALUES('2:email:7','email',NULL,0,'2027-01-04 14:15:10.112948',0,'','','2000-01-01 00:00:00','2000-01-01 00:00:00','2027-01-04 14:15:10.112948',3304316968167624023,0,7,2);
INSERT INTO "notifications_lane" VALUES('3:email:10','email','2027-01-04 14:15:22.151411',0,'2027-01-04 14:15:11.062280',0,'','','2000-01-01 00:00:00','2000-01-01 00:00:00','2000-01-01 00:00:00',4417046249004422096,0,10,3);
INSERT INTO "notifications_lane" VALUES('3:webhook:11','webhook',NULL,1,'2027-01-04 14:15:21.988245',0,'','','2000-01-01 00:00:00','2000-01-01 00:00:00','2000-01-01 00:00:00',4417046249004422096,0,11,3);
INSERT INTO "notifications_lane" VALUES('3:in_app:','in_app','2027-01-04 14:15:22.589916',0,'2000-01-01 00:00:00',0,'','','2000-01-01 00:00:00','2000-01-01 00:00:00','2000-01-01 00:00:00',0,0,NULL,3);
INSERT INTO "notifications_lane" VALUES('3:whatsapp:12','whatsapp','2027-01-04 14:15:22.675480',0,'2000-01-01 00:00:00',0,'','','2000-01-01 00:00:00','2000-01-01 00:00:00','2000-01-01 00:00:00',0,0,12,3);
INSERT INTO "notifications_notification" VALUES('01a2e10dc66175b8899a5c69a1ad8bc5','shown','id:buyer','buyer','','2027-01-04 14:15:06.055684',NULL,'unread','01a2e10dc663736fb843da8839ccb749',5,'2027-01-04 14:15:07.251913','01a2e10dc62e7133ba0ad4d27a5c7f23',2,1);
INSERT INTO "notifications_notification" VALUES('01a2e10dc7927428aba1054b22da1a56','shown','id:buyer','buyer','','2027-01-04 14:15:06.385613',NULL,'unread','01a2e10dc7927428aba1054c7a9f8418',2,'2027-01-04 14:15:06.490186','01a2e10dc7757274b334e9ff0cc45ff6',2,1);
INSERT INTO "notifications_notification" VALUES('01a2e10dc87274f9822e55e196936276','shown','id:buyer','buyer','','2027-01-04 14:15:06.606299','2027-01-04 14:15:07.375375','archived','01a2e10dc87274f9822e55e24c9aed28',3,'2027-01-04 14:15:06.729405','01a2e10dc85c774abf74fca4172cd5e8',2,1);
INSERT INTO "notifications_notification" VALUES('01a2e10dc95f77d981f3d2dd06dd106b','shown','id:buyer','buyer','','2027-01-04 14:15:06.846922','2027-01-04 14:15:07.351525','read','01a2e10dc95f77d981f3d2de751a862d',4,'2027-01-04 14:15:06.976298','01a2e10dc94a7740a96780287378f7eb',2,1);
INSERT INTO "notifications_notification" VALUES('01a2e10dcba67738832d4f3d057bb10d','hooked','',NULL,'','2027-01-04 14:15:07.422740',NULL,NULL,NULL,NULL,NULL,'01a2e10dcb8372c39a2250b1ed4b26c6',2,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10dd08274069f86e16066988297','texted','id:buyer','buyer','','2027-01-04 14:15:08.674299',NULL,NULL,NULL,NULL,NULL,'01a2e10dd068720693dd9e23b43404ee',2,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10dd13970c38e4af1f7e48b5793','mailed','to:gone@example.com ',NULL,'orders','2027-01-04 14:15:08.851853',NULL,NULL,NULL,NULL,NULL,'01a2e10dd0f874b4b010a76656c6a77a',2,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10dd1ba704a99d3dd32fed7745f','mailed','id:buyer','buyer','orders','2027-01-04 14:15:08.985924',NULL,NULL,NULL,NULL,NULL,'01a2e10dd1ae75d09350fd6fa966a409',2,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10dd22f7301a7d0b0cade001fff','mailed','id:buyer','buyer','orders','2027-01-04 14:15:09.102512',NULL,NULL,NULL,NULL,NULL,'01a2e10dd21e730bbb57f37bf8476676',2,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10dd316762d8ee88477d2dab921','mailed','id:buyer','buyer','orders','2027-01-04 14:15:09.333752',NULL,NULL,NULL,NULL,NULL,'01a2e10dd3097423b881d8ec9a0e8c66',2,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10dd48e72758f2e15cae1026a7c','mailed','id:buyer','buyer','orders','2027-01-04 14:15:09.709558',NULL,NULL,NULL,NULL,NULL,'01a2e10dd47a73ea85300ecf062cca76',2,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10dd607734a845c3e39cda56728','mailed','id:leaver','leaver','orders','2027-01-04 14:15:10.087179',NULL,NULL,NULL,NULL,NULL,'01a2e10dd5f672cdaa6ff5f160a5b287',2,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10dd84777ddac39c8a4e6fad8e8','mailed','id:clerk','clerk','','2027-01-04 14:15:10.650518',NULL,NULL,NULL,NULL,NULL,'01a2e10dd8337789a48965d24b1e9c0d',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10dd9cc774a8282ea0bc3a736d7','','to:supplier@example.com ',NULL,'','2027-01-04 14:15:11.051633',NULL,NULL,NULL,NULL,NULL,'01a2e10dd9af7381945f4a4ea1947281',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10e0413751ba08ce853ef103cd7','hooked','',NULL,'','2027-01-04 14:15:21.873487',NULL,NULL,NULL,NULL,NULL,'01a2e10e03de719085a2561db0537f3c',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10e054577ae86f49de9f6224256','mailed','id:driver','driver','','2027-01-04 14:15:22.151411',NULL,NULL,NULL,NULL,NULL,'01a2e10e050d728ba88450de31b9ebc9',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10e05f672cd9a8717091de42e37','mailed','id:driver','driver','','2027-01-04 14:15:22.357731',NULL,NULL,NULL,NULL,NULL,'01a2e10e05cd72739aa7aa48ddbdf10f',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10e064a72918ce64505909541cb','mailed','id:driver','driver','','2027-01-04 14:15:22.442304',NULL,NULL,NULL,NULL,NULL,'01a2e10e062471f881c1c2f59d7061ce',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10e06ec7557bfad33d6e3fa4104','shown','id:driver','driver','','2027-01-04 14:15:22.589916',NULL,NULL,NULL,NULL,NULL,'01a2e10e06bd77b2b43723dddac84761',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10e07337463a2ffac0664e61c7a','chatted','to: +14155550124',NULL,'','2027-01-04 14:15:22.675480',NULL,NULL,NULL,NULL,NULL,'01a2e10e071872c49bb7a13a8aecd59a',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10e077875848735bff9126f18c0','gathered','id:packer','packer','','2027-01-04 14:15:22.744188',NULL,NULL,NULL,NULL,NULL,'01a2e10e076077e5aae01117688f2310',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10e07c77737ae89002c367ea5de','gathered','id:packer','packer','','2027-01-04 14:15:22.822739',NULL,NULL,NULL,NULL,NULL,'01a2e10e07af73c9ac805d739027ed07',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10e082471e8855f93936b38c15e','gathered','id:packer','packer','','2027-01-04 14:15:22.915795',NULL,NULL,NULL,NULL,NULL,'01a2e10e081477fb97b5e332266f2ca9',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10e088272c1bb963fe4fa7441ac','gathered','id:clerk','clerk','','2027-01-04 14:15:23.009885',NULL,NULL,NULL,NULL,NULL,'01a2e10e086c753295af81caf70ae9a8',3,NULL);
INSERT INTO "notifications_notification" VALUES('01a2e10e094673b0a6e06ebc73ea62cd','mailed','id:driver','driver','','2027-01-04 14:15:23.206458',NULL,NULL,NULL,NULL,NULL,'01a2e10e0936745e9950897c47fc2282',3,NULL);
INSERT INTO "notifications_preferences" VALUES(1,'','{"channels":{"whatsapp":false}}',2);
INSERT INTO "notifications_receipt" VALUES(1,'e2d1aefe-d539-457a-936f-c27ed76d0a62',NULL,'054f7180a103ae3d43d126f0ce9bac03c86fbf9e06ae0b4fa79a7c38d09b93b8','delivered','buyer@example.com','','',NULL,'2027-01-04 14:15:10.005880',7,'01a2e10dd48e72758f2e15cb960ed20a');
INSERT INTO "notifications_receipt" VALUES(2,'fb0dbabe-81a6-493a-afc8-afab2fee2226',NULL,'495f820bdd351196ed361a935601f2688d6f69dfaba0e78b86308b4361a13000','bounced','leaver@example.com','','hard_bounce',NULL,'2027-01-04 14:15:10.176070',7,'01a2e10dd607734a845c3e3ada79a377');
INSERT INTO "notifications_recipient" VALUES(1,'buyer','buyer@example.com','+14155550123','','','','{"note":"nul \u0000 tab \t line \n slash \\N quote ''\" طلب 订单 🚚"}','{}','{"channels":{"push":false}}','2027-01-04 14:15:05.850186',2);
INSERT INTO "notifications_recipient" VALUES(2,'member:2','editor@example.com','','Editor','','','{}','{}','{}','2027-01-04 14:15:07.422740',2);
INSERT INTO "notifications_recipient" VALUES(3,'member:3','viewer@example.com','','','','','{}','{}','{}','2027-01-04 14:15:07.422740',2);
INSERT INTO "notifications_recipient" VALUES(4,'reader','reader@example.com','','','','','{}','{}','{}','2027-01-04 14:15:09.574726',2);
INSERT INTO "notifications_recipient" VALUES(6,'leaver','leaver@example.com','','','','','{}','{}','{}','2027-01-04 14:15:10.070531',2);
INSERT INTO "notifications_recipient" VALUES(7,'clerk','clerk@example.com','','','','','{}','{}','{}','2027-01-04 14:15:10.618463',3);
INSERT INTO "notifications_recipient" VALUES(8,'driver','driver@example.com','','','','','{}','{}','{}','2027-01-04 14:15:10.618463',3);
INSERT INTO "notifications_recipient" VALUES(9,'packer','packer@example.com','','','','','{}','{}','{}','2027-01-04 14:15:10.618463',3);
INSERT INTO "notifications_rollup" VALUES(13,'2027-01-04 14:00:00','email','cancelled','cancelled',0,1,1,0,2);
INSERT INTO "notifications_rollup" VALUES(14,'2027-01-04 14:00:00','email','failed','bad_content',0,1,1,0,2);
INSERT INTO "notifications_rollup" VALUES(15,'2027-01-04 14:00:00','email','sent','',250,1,1,0,2);
INSERT INTO "notifications_rollup" VALUES(16,'2027-01-04 14:00:00','email','skipped','suppressed',0,1,1,0,2);
INSERT INTO "notifications_rollup" VALUES(17,'2027-01-04 14:00:00','in_app','delivered','',250,4,1,0,2);
INSERT INTO "notifications_rollup" VALUES(18,'2027-01-04 14:00:00','sms','sent','',100,1,1,0,2);
INSERT INTO "notifications_rollup" VALUES(19,'2027-01-04 14:00:00','webhook','sent','',100,1,1,0,2);
INSERT INTO "notifications_rollup" VALUES(28,'2027-01-04 14:00:00','email','bounced','hard_bounce',0,1,1,0,2);
INSERT INTO "notifications_rollup" VALUES(29,'2027-01-04 14:00:00','email','delivered','',250,1,1,0,2);
INSERT INTO "notifications_rollup" VALUES(30,'2027-01-04 14:00:00','email','failed','bad_content',0,1,1,0,3);
INSERT INTO "notifications_rollup" VALUES(31,'2027-01-04 14:00:00','email','sent','',100,1,1,0,3);
INSERT INTO "notifications_rollup" VALUES(32,'2027-01-04 14:00:00','email','cancelled','cancelled',0,1,0,0,3);
INSERT INTO "notifications_rule" VALUES(1,'shipped','order.shipped','','','[]','',0,NULL,NULL,'[{"channel":"email","template":"shipped"},{"channel":"in_app","template":"shipped"}]',1,'2027-01-04 14:14:59.504867','2027-01-04 14:14:59.504911',1);
INSERT INTO "notifications_rule" VALUES(2,'mailed','mailed','','data.order > 0','[]','orders',0,NULL,NULL,'[{"channel":"email","template":"order"}]',1,'2027-01-04 14:15:05.594655','2027-01-04 14:15:05.594678',2);
INSERT INTO "notifications_rule" VALUES(3,'shown','shown','','','[]','',0,NULL,NULL,'[{"channel":"in_app","template":"order","throttle":{"count":9,"seconds":86400}}]',1,'2027-01-04 14:15:05.631023','2027-01-04 14:15:05.631044',2);
INSERT INTO "notifications_rule" VALUES(4,'hooked','hooked','','','[]','',0,NULL,NULL,'[{"channel":"webhook"}]',1,'2027-01-04 14:15:05.735032','2027-01-04 14:15:05.735053',2);
INSERT INTO "notifications_rule" VALUES(5,'texted','texted','','','[]','',0,NULL,NULL,'[{"channel":"sms","template":"common"}]',1,'2027-01-04 14:15:05.793412','2027-01-04 14:15:05.793436',2);
INSERT INTO "notifications_rule" VALUES(6,'mailed','mailed','','','[]','',0,NULL,NULL,'[{"channel":"email","template":"plain"}]',1,'2027-01-04 14:15:10.486438','2027-01-04 14:15:10.486460',3);
INSERT INTO "notifications_rule" VALUES(7,'gathered','gathered','','','[]','',0,NULL,NULL,'[{"channel":"email","template":"listed","digest":{"window":1}}]',1,'2027-01-04 14:15:10.510545','2027-01-04 14:15:10.510568',3);
INSERT INTO "notifications_rule" VALUES(8,'hooked','hooked','','','[]','',0,NULL,NULL,'[{"channel":"webhook"}]',1,'2027-01-04 14:15:10.534661','2027-01-04 14:15:10.534686',3);
INSERT INTO "notifications_rule" VALUES(9,'shown','shown','','','[]','',0,NULL,NULL,'[{"channel":"in_app","template":"plain"}]',1,'2027-01-04 14:15:10.563230','2027-01-04 14:15:10.563247',3);
INSERT INTO "notifications_rule" VALUES(10,'chatted','chatted','','','[]','',0,NULL,NULL,'[{"channel":"whatsapp","whatsapp_template":"shipped","parameters":{"body":{"1":"{{ data.order }}"}}}]',1,'2027-01-04 14:15:10.598768','2027-01-04 14:15:10.598791',3);
INSERT INTO "notifications_searchblock" VALUES(1,'01a2e10dc66175b8899a5c69a1ad8bc5','01a2e10dd316762d8ee88477d2dab921',' _t2 _5f215e774be36626 3 _b266d2553f8b605c hidden _1672e41f2e35843f order has hooked _6cc0f9dd83a02683 _0e6f7597259c8df0 _1cdf866d87c6e5aa gone has_shipped nul _e216aa1a33d25dbf _5b8a097357923e64 14155550123 common _869c10c60e314c81 _baaa02745da9fd3a preferences 订 _7f368a4bf3bd2256 _aba90d777d630f71 buyer_example example 1 _21d910ecc4fb18a1 _548ff3b429134c8f 127 1e400 _bcf859e30d4ef89a texted _f4b156d386dbfcd7 19 _93e6a54277219109 订_单 90 com_preferences buyer shipped _f15d3af70ecdd9c7 _9786bb75c112ea3d _acafb1c7420963ef 5 mailed shown 38711 8 2 com example_com _c6658d4a0a89c134 _a33d8dc199923e93 tidings_example http_tidings 7 http _059c08bdd0fee3d4 4 单 tidings nul_订 _e54fa5f4259fd6a6 _5145914ae773ef24 _f5c825420b2bfe9e gone_example _bc17d7bfa4d780ee 0 _1afebba8535c1727 preferences_hidden _c6b17afa90f19ee9 _fbe39dcea2f07935 ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e10dd13970c38e4af1f7e48b5793',1,' _5b8a097357923e64 _bcf859e30d4ef89a _c6b17afa90f19ee9 _bc17d7bfa4d780ee _aba90d777d630f71 _ _b266d2553f8b605c _c6658d4a0a89c134 _869c10c60e314c81 _ gone example com _ mailed _ order _ 5 ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e10dd22f7301a7d0b0cade001fff',1,' _5b8a097357923e64 _bcf859e30d4ef89a _c6b17afa90f19ee9 _bc17d7bfa4d780ee _aba90d777d630f71 _ _6cc0f9dd83a02683 _fbe39dcea2f07935 _5f215e774be36626 _ buyer _ buyer example com _ mailed _ order _ 7 _ order 7 has shipped _ http tidings example com preferences hidden ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e10dd316762d8ee88477d2dab921',1,' _5b8a097357923e64 _bcf859e30d4ef89a _c6b17afa90f19ee9 _bc17d7bfa4d780ee _aba90d777d630f71 _ _6cc0f9dd83a02683 _fbe39dcea2f07935 _93e6a54277219109 _ buyer _ buyer example com _ mailed _ order _ 8 _ order 8 has shipped _ http tidings example com preferences hidden ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e10dc66175b8899a5c69a1ad8bc5',1,' _acafb1c7420963ef _bcf859e30d4ef89a _a33d8dc199923e93 _e216aa1a33d25dbf _aba90d777d630f71 _ _6cc0f9dd83a02683 _0e6f7597259c8df0 _1afebba8535c1727 _ buyer _ shown _ order _ 1 _ order 1 has shipped _ http tidings example com preferences hidden ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e10dc7927428aba1054b22da1a56',1,' _acafb1c7420963ef _bcf859e30d4ef89a _a33d8dc199923e93 _e216aa1a33d25dbf _aba90d777d630f71 _ _6cc0f9dd83a02683 _0e6f7597259c8df0 _1672e41f2e35843f _ buyer _ shown _ order _ 2 _ order 2 has shipped _ http tidings example com preferences hidden ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e10dc87274f9822e55e196936276',1,' _acafb1c7420963ef _bcf859e30d4ef89a _a33d8dc199923e93 _e216aa1a33d25dbf _aba90d777d630f71 _ _6cc0f9dd83a02683 _0e6f7597259c8df0 _f15d3af70ecdd9c7 _ buyer _ shown _ order _ 3 _ order 3 has shipped _ http tidings example com preferences hidden ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e10dc95f77d981f3d2dd06dd106b',1,' _acafb1c7420963ef _bcf859e30d4ef89a _a33d8dc199923e93 _e216aa1a33d25dbf _aba90d777d630f71 _ _6cc0f9dd83a02683 _0e6f7597259c8df0 _21d910ecc4fb18a1 _ buyer _ shown _ order _ 4 _ order 4 has shipped _ http tidings example com preferences hidden ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e10dd08274069f86e16066988297',1,' _baaa02745da9fd3a _bcf859e30d4ef89a _a33d8dc199923e93 _7f368a4bf3bd2256 _f5c825420b2bfe9e _ _6cc0f9dd83a02683 _1cdf866d87c6e5aa _ buyer _ 14155550123 _ texted _ common ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e10dcba67738832d4f3d057bb10d',1,' _e54fa5f4259fd6a6 _bcf859e30d4ef89a _a33d8dc199923e93 _9786bb75c112ea3d _ _b266d2553f8b605c _5145914ae773ef24 _f4b156d386dbfcd7 _548ff3b429134c8f _059c08bdd0fee3d4 _ http 127 0 0 1 38711 _ hooked _ 19 90 _ 1e400 _ nul 订 单 ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e10dd48e72758f2e15cae1026a7c',0,' _5b8a097357923e64 _bcf859e30d4ef89a _c6b17afa90f19ee9 _bc17d7bfa4d780ee _aba90d777d630f71 _ _6cc0f9dd83a02683 _fbe39dcea2f07935 _d57d71ff61d7d801 _ buyer _ buyer example com _ mailed _ order _ 9 _ order 9 has shipped _ http tidings example com preferences hidden ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e10dd607734a845c3e39cda56728',0,' _5b8a097357923e64 _bcf859e30d4ef89a _c6b17afa90f19ee9 _bc17d7bfa4d780ee _aba90d777d630f71 _ _ccef9900a2bcbf1c _890f461df2199141 _d57d71ff61d7d801 _ leaver _ leaver example com _ mailed _ order _ 9 _ order 9 has shipped _ http tidings example com preferences hidden ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e10dd84777ddac39c8a4e6fad8e8',0,' _5b8a097357923e64 _bcf859e30d4ef89a _a33d8dc199923e93 _bc17d7bfa4d780ee _6ee5976366569b7f _ _22a6c3b94970ec76 _e823cdd5a9f309dc _75f9d2c9af3699b9 _ clerk _ clerk example com _ mailed _ plain _ replayed _ hello unsubscribe or manage preferences http tidings example com preferences hidden ',3);
INSERT INTO "notifications_searchentry" VALUES('01a2e10dd1ba704a99d3dd32fed7745f',0,' _5b8a097357923e64 _bcf859e30d4ef89a _c6b17afa90f19ee9 _bc17d7bfa4d780ee _aba90d777d630f71 _ _6cc0f9dd83a02683 _fbe39dcea2f07935 _10f7b5b65d9b0af0 _ buyer _ buyer example com _ mailed _ order _ 6 ',2);
INSERT INTO "notifications_searchentry" VALUES('01a2e10dd9cc774a8282ea0bc3a736d7',0,' _cd23f4c0d589d8b8 _bcf859e30d4ef89a _a33d8dc199923e93 _bc17d7bfa4d780ee _6ee5976366569b7f _ _b266d2553f8b605c _ecafadb2cb14559f _1ffd27420ac902c8 _852510f3a119f718 _ supplier example com _ send _ plain _ uploaded _ hello unsubscribe or manage preferences http tidings example com preferences hidden ',3);
INSERT INTO "notifications_searchnote" VALUES(25,'01a2e10dd84777ddac39c8a4e6fad8e8',1,1,'2027-01-04 14:15:20.674867',3);
INSERT INTO "notifications_searchnote" VALUES(27,'01a2e10dd9cc774a8282ea0bc3a736d7',1,1,'2027-01-04 14:15:21.052255',3);
INSERT INTO "notifications_searchnote" VALUES(29,'01a2e10e0413751ba08ce853ef103cd7',1,1,'2027-01-04 14:15:31.913665',3);
INSERT INTO "notifications_searchnote" VALUES(30,'01a2e10e054577ae86f49de9f6224256',1,1,'2027-01-04 14:15:32.181745',3);
INSERT INTO "notifications_searchnote" VALUES(31,'01a2e10e05f672cd9a8717091de42e37',1,1,'2027-01-04 14:15:32.361236',3);
INSERT INTO "notifications_searchnote" VALUES(32,'01a2e10e064a72918ce64505909541cb',1,1,'2027-01-04 14:15:32.442882',3);
INSERT INTO "notifications_searchnote" VALUES(33,'01a2e10e06ec7557bfad33d6e3fa4104',1,1,'2027-01-04 14:15:32.604450',3);
INSERT INTO "notifications_searchnote" VALUES(34,'01a2e10e07337463a2ffac0664e61c7a',1,1,'2027-01-04 14:15:32.676109',3);
INSERT INTO "notifications_searchnote" VALUES(35,'01a2e10e077875848735bff9126f18c0',1,1,'2027-01-04 14:15:32.747606',3);
INSERT INTO "notifications_searchnote" VALUES(36,'01a2e10e07c77737ae89002c367ea5de',1,1,'2027-01-04 14:15:32.823395',3);
INSERT INTO "notifications_searchnote" VALUES(37,'01a2e10e082471e8855f93936b38c15e',1,1,'2027-01-04 14:15:32.916456',3);
INSERT INTO "notifications_searchnote" VALUES(38,'01a2e10e088272c1bb963fe4fa7441ac',1,1,'2027-01-04 14:15:33.010593',3);
INSERT INTO "notifications_searchnote" VALUES(39,'01a2e10e094673b0a6e06ebc73ea62cd 01a2e10e094673b0a6e06ebe932e3b1a',2,1,'2027-01-04 14:15:33.207071',3);
INSERT INTO "notifications_source" VALUES(1,'code','github','gAAAAABrO6lpb9gJLvleEnLlNIi-VJNdBMVQIqFSOAW_1GduhxRDA0tL9z8Eg_bTMd7-3fkyzs0PccDo8lHJbn_hntl2_sesiWJ-qyEzAWbqCATuXqmRgPI=','gAAAAABrO6lpK94F28pdPH4afypylKgFgGGCN9L9KM2QKs7ngB08oFxOSiB4HPDl8riJX--ZYimATuu6Gbg3j8vJjNsbLqmpqw==',NULL,'2027-01-04 14:15:05.307465','2027-01-04 14:15:05.307488',2);
INSERT INTO "notifications_subscription" VALUES(1,7,1);
INSERT INTO "notifications_subscription" VALUES(2,8,1);
INSERT INTO "notifications_subscription" VALUES(3,9,1);
INSERT INTO "notifications_suppression" VALUES(1,'email','gone@example.com','manual','','2027-01-04 14:15:06.007999',2);
INSERT INTO "notifications_suppression" VALUES(2,'email','leaver@example.com','hard_bounce','','2027-01-04 14:15:10.185804',2);
INSERT INTO "notifications_tally" VALUES('0632bd36806f6213468272afab62f1df9867df98a9969bfce19c8884e1420f89','[[1799072106.201296,"01a2e10dc66175b8899a5c69a1ad8bc5"],[1799072106.477708,"01a2e10dc7927428aba1054b22da1a56"],[1799072106.717554,"01a2e10dc87274f9822e55e196936276"],[1799072106.959885,"01a2e10dc95f77d981f3d2dd06dd106b"]]','2027-01-05 14:15:07.245786');
INSERT INTO "notifications_template" VALUES(1,'shipped','2027-01-04 14:14:59.483398','2027-01-04 14:14:59.483427',NULL,'en','{"en":{"subject":"Order {{ data.order }} has shipped","text":"Good news: order {{ data.order }} is on its way.","html":"<p>Good news: order <strong>{{ data.order }}</strong> is on its way.</p>"}}',1,'01a2e10dac9471c99d0461a2f47142b5',1);
INSERT INTO "notifications_template" VALUES(2,'order','2027-01-04 14:15:05.389718','2027-01-04 14:15:05.423090',NULL,'en','{"en":{"subject":"Order {{ data.order }} has shipped","text":"{{ unsubscribe_url }}"},"ar":{"subject":"الطلب {{ data.order }}","html":"<p>في الطريق</p>"}}',2,'01a2e10dc3ce759c842f526722bc1fe1',2);
INSERT INTO "notifications_template" VALUES(3,'common','2027-01-04 14:15:05.508277','2027-01-04 14:15:05.508299',NULL,'en','{"en":{"text":"From the operator"}}',1,'01a2e10dc4247782b8430d0823660db3',NULL);
INSERT INTO "notifications_template" VALUES(4,'plain','2027-01-04 14:15:10.387901','2027-01-04 14:15:10.387927',NULL,'en','{"en":{"subject":"{{ data.subject }}","text":"Hello"}}',1,'01a2e10dd7337660a93739780a1e3e20',3);
INSERT INTO "notifications_template" VALUES(5,'listed','2027-01-04 14:15:10.447422','2027-01-04 14:15:10.447450',NULL,'en','{"en":{"subject":"Digest {% for event in events %}{{ event.data.n }}{% endfor %}","text":"Hello"}}',1,'01a2e10dd76f77259bdef117c3de68e6',3);
INSERT INTO "notifications_template_granted_to" VALUES(1,3,2);
INSERT INTO "notifications_templateversion" VALUES('01a2e10dac9471c99d0461a2f47142b5',1,NULL,'en','{"en":{"subject":"Order {{ data.order }} has shipped","text":"Good news: order {{ data.order }} is on its way.","html":"<p>Good news: order <strong>{{ data.order }}</strong> is on its way.</p>"}}','2027-01-04 14:14:59.484168',1,1);
INSERT INTO "notifications_templateversion" VALUES('01a2e10dc3ad70d1abe62d33b7f4d141',1,NULL,'en','{"en":{"text":"Draft"}}','2027-01-04 14:15:05.390145',2,2);
INSERT INTO "notifications_templateversion" VALUES('01a2e10dc3ce759c842f526722bc1fe1',2,NULL,'en','{"en":{"subject":"Order {{ data.order }} has shipped","text":"{{ unsubscribe_url }}"},"ar":{"subject":"الطلب {{ data.order }}","html":"<p>في الطريق</p>"}}','2027-01-04 14:15:05.423592',2,2);
INSERT INTO "notifications_templateversion" VALUES('01a2e10dc4247782b8430d0823660db3',1,NULL,'en','{"en":{"text":"From the operator"}}','2027-01-04 14:15:05.521893',3,NULL);
INSERT INTO "notifications_templateversion" VALUES('01a2e10dd7337660a93739780a1e3e20',1,NULL,'en','{"en":{"subject":"{{ data.subject }}","text":"Hello"}}','2027-01-04 14:15:10.388228',4,3);
INSERT INTO "notifications_templateversion" VALUES('01a2e10dd76f77259bdef117c3de68e6',1,NULL,'en','{"en":{"subject":"Digest {% for event in events %}{{ event.data.n }}{% endfor %}","text":"Hello"}}','2027-01-04 14:15:10.447817',5,3);
INSERT INTO "notifications_topic" VALUES(1,'crew',3,'2027-01-04 14:15:10.619580',3);
INSERT INTO "notifications_total" VALUES(1,'email','cancelled',0,1);
INSERT INTO "notifications_total" VALUES(2,'email','failed',0,2);
INSERT INTO "notifications_total" VALUES(3,'email','sent',250,2);
INSERT INTO "notifications_total" VALUES(4,'email','skipped',0,1);
INSERT INTO "notifications_total" VALUES(5,'in_app','delivered',250,5);
INSERT INTO "notifications_total" VALUES(6,'sms','sent',100,1);
INSERT INTO "notifications_total" VALUES(7,'webhook','sent',100,1);
INSERT INTO "notifications_total" VALUES(8,'email','bounced',0,1);
INSERT INTO "notifications_total" VALUES(9,'email','delivered',0,1);
INSERT INTO "notifications_total" VALUES(11,'email','sent',100,2);
INSERT INTO "notifications_upload" VALUES('01a2e10dd32d71bc8e4daabe1597be05','import','people.csv','{"phone_region":""}','{}','done','','[{"header":"id","read_as":"id"},{"header":"email","read_as":"email"}]',2,1,1,1,0,0,3,3,NULL,NULL,0,'2027-01-04 14:15:09.357639','2027-01-04 14:15:09.574726',2);
INSERT INTO "notifications_upload" VALUES('01a2e10dd91470a4ba65aa0b8e6cb066','send','people.csv','{"channel":"email","template":"plain","phone_region":""}','{"version":1,"version_id":"01a2e10d-d733-7660-a937-39780a1e3e20"}','done','','[{"header":"email","read_as":"email"},{"header":"subject","read_as":"data.subject"}]',1,0,1,0,0,0,2,2,NULL,NULL,0,'2027-01-04 14:15:10.868416','2027-01-04 14:15:11.022421',3);
INSERT INTO "notifications_upload" VALUES('01a2e10dd93b71feb9b028a33e50e646','send','people.csv','{"channel":"email","template":"plain","phone_region":""}','{"version":1,"version_id":"01a2e10d-d733-7660-a937-39780a1e3e20"}','running','','[{"header":"email","read_as":"email"},{"header":"subject","read_as":"data.subject"}]',1,0,0,0,0,0,2,0,'2027-01-04 14:15:23.459976',NULL,0,'2027-01-04 14:15:10.907885',NULL,3);
INSERT INTO "notifications_upload" VALUES('01a2e10e0a657028aede4c8d9fad2c85','send','people.csv','{"channel":"email","template":"plain","phone_region":""}','{"version":1,"version_id":"01a2e10d-d733-7660-a937-39780a1e3e20"}','checking','','[]',0,0,0,0,0,0,0,0,'2027-01-04 14:15:23.493582',NULL,0,'2027-01-04 14:15:23.493976',NULL,3);
INSERT INTO "notifications_uploadbatch" VALUES(1,'["01a2e10d-d9af-7381-945f-4a4ea1947281"]','01a2e10dd91470a4ba65aa0b8e6cb066');
INSERT INTO "notifications_uploadpiece" VALUES(4,X'656D61696C2C7375626A6563740A737570706C696572406578616D706C652E636F6D2C4E657665722073746172746564','01a2e10e0a657028aede4c8d9fad2c85');
INSERT INTO "notifications_uploadrow" VALUES(2,3,NULL,NULL,'[{"field":"email","message":"Enter a valid email address."}]','01a2e10dd32d71bc8e4daabe1597be05');
INSERT INTO "notifications_uploadrow" VALUES(4,2,NULL,'{"to":[{"email":"supplier@example.com"}],"data":{"email":"supplier@example.com","subject":"Half uploaded"}}',NULL,'01a2e10dd93b71feb9b028a33e50e646');
INSERT INTO "tenants_apikey" VALUES(1,'First key','manage','tk_66152dce','d6fa48fe6006221edc2cf398c12213797e9b7ea542327f5dbc8149c3155e4f16','2027-01-04 14:14:59.311531',NULL,1);
INSERT INTO "tenants_apikey" VALUES(2,'First key','manage','tk_d6acce4e','dac83afc14f513b335a73a90a90ca2457e6741ca1708fee425b8bcaf4f257cb3','2027-01-04 14:15:03.783618',NULL,2);
INSERT INTO "tenants_apikey" VALUES(3,'First key','manage','tk_a6d1cf64','0a5bbe8839ade7ba1421a97a6367a5c5c9592169b3db97984d2c6b8f89f30e1d','2027-01-04 14:15:03.808507',NULL,3);
INSERT INTO "tenants_apikey" VALUES(4,'Revoked','read','tk_68bb590d','0cabf1e7627d5f0ad376c2ef8ed254943a64a82aff794ce23d9ddf0fa4dfd137','2027-01-04 14:15:05.171272','2027-01-04 14:15:05.205876',2);
INSERT INTO "tenants_auditentry" VALUES(1,'first start','created','tenant','demo','["name", "slug"]','2027-01-04 14:14:59.311831',1);
INSERT INTO "tenants_auditentry" VALUES(2,'first start','created','channel config','capture-email','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 14:14:59.423686',1);
INSERT INTO "tenants_auditentry" VALUES(3,'first start','created','channel config','capture-sms','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 14:14:59.441817',1);
INSERT INTO "tenants_auditentry" VALUES(4,'first start','created','channel config','capture-push','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 14:14:59.444304',1);
INSERT INTO "tenants_auditentry" VALUES(5,'first start','created','channel config','capture-whatsapp','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 14:14:59.455037',1);
INSERT INTO "tenants_auditentry" VALUES(6,'first start','created','channel config','capture-webhook','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 14:14:59.462025',1);
INSERT INTO "tenants_auditentry" VALUES(7,'first start','created','channel config','capture-chat','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 14:14:59.464454',1);
INSERT INTO "tenants_auditentry" VALUES(8,'first start','created','template','shipped','["content", "default_locale", "key"]','2027-01-04 14:14:59.484405',1);
INSERT INTO "tenants_auditentry" VALUES(9,'first start','created','rule','shipped','["event_type", "key", "steps"]','2027-01-04 14:14:59.505481',1);
INSERT INTO "tenants_auditentry" VALUES(10,'operator@example.com','created','tenant','shop','["name", "slug"]','2027-01-04 14:15:03.783853',2);
INSERT INTO "tenants_auditentry" VALUES(11,'operator@example.com','created','tenant','depot','["name", "slug"]','2027-01-04 14:15:03.820807',3);
INSERT INTO "tenants_auditentry" VALUES(12,'key tk_d6acce4e','created','member','editor@example.com (editor)','["role", "user"]','2027-01-04 14:15:03.859219',2);
INSERT INTO "tenants_auditentry" VALUES(13,'editor@example.com','accepted','member','editor@example.com (editor)','[]','2027-01-04 14:15:05.120350',2);
INSERT INTO "tenants_auditentry" VALUES(14,'key tk_d6acce4e','created','member','viewer@example.com (viewer)','["role", "user"]','2027-01-04 14:15:05.154825',2);
INSERT INTO "tenants_auditentry" VALUES(15,'key tk_d6acce4e','created','API key','Revoked (tk_68bb590d…)','["name", "scope"]','2027-01-04 14:15:05.171559',2);
INSERT INTO "tenants_auditentry" VALUES(16,'key tk_d6acce4e','removed','API key','Revoked (tk_68bb590d…)','[]','2027-01-04 14:15:05.205700',2);
INSERT INTO "tenants_auditentry" VALUES(17,'key tk_d6acce4e','changed','tenant','shop','["daily_caps", "retention_days", "timezone"]','2027-01-04 14:15:05.243550',2);
INSERT INTO "tenants_auditentry" VALUES(18,'key tk_d6acce4e','changed','tenant','shop','["ingest_secret", "previous_ingest_secret", "previous_ingest_secret_until"]','2027-01-04 14:15:05.278326',2);
INSERT INTO "tenants_auditentry" VALUES(19,'key tk_d6acce4e','created','source','code','["key", "kind", "secret"]','2027-01-04 14:15:05.307795',2);
INSERT INTO "tenants_auditentry" VALUES(20,'key tk_d6acce4e','created','channel config','email','["channel", "key", "max_in_flight", "provider", "rate_limit", "settings"]','2027-01-04 14:15:05.337605',2);
INSERT INTO "tenants_auditentry" VALUES(21,'key tk_d6acce4e','created','channel config','webhook','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 14:15:05.366057',2);
INSERT INTO "tenants_auditentry" VALUES(22,'key tk_d6acce4e','created','template','order','["content", "default_locale", "key"]','2027-01-04 14:15:05.390328',2);
INSERT INTO "tenants_auditentry" VALUES(23,'key tk_d6acce4e','changed','template','order','["content"]','2027-01-04 14:15:05.423756',2);
INSERT INTO "tenants_auditentry" VALUES(24,'operator@example.com','created','channel config','common','["channel", "granted_to", "key", "max_in_flight", "provider", "settings"]','2027-01-04 14:15:05.466555',NULL);
INSERT INTO "tenants_auditentry" VALUES(25,'operator@example.com','created','template','common','["content", "default_locale", "granted_to", "key"]','2027-01-04 14:15:05.522110',NULL);
INSERT INTO "tenants_auditentry" VALUES(26,'operator@example.com','created','WhatsApp template','common','["content", "default_locale", "granted_to", "key"]','2027-01-04 14:15:05.557289',NULL);
INSERT INTO "tenants_auditentry" VALUES(27,'key tk_d6acce4e','created','rule','mailed','["category", "condition", "event_type", "key", "steps"]','2027-01-04 14:15:05.594981',2);
INSERT INTO "tenants_auditentry" VALUES(28,'key tk_d6acce4e','created','rule','shown','["event_type", "key", "steps"]','2027-01-04 14:15:05.631336',2);
INSERT INTO "tenants_auditentry" VALUES(29,'key tk_d6acce4e','created','rule','hooked','["event_type", "key", "steps"]','2027-01-04 14:15:05.735471',2);
INSERT INTO "tenants_auditentry" VALUES(30,'key tk_d6acce4e','created','rule','texted','["event_type", "key", "steps"]','2027-01-04 14:15:05.793687',2);
INSERT INTO "tenants_auditentry" VALUES(31,'key tk_d6acce4e','changed','preferences','defaults','["channels"]','2027-01-04 14:15:05.979057',2);
INSERT INTO "tenants_auditentry" VALUES(32,'key tk_d6acce4e','created','suppression','gone@example.com (manual)','["address", "channel"]','2027-01-04 14:15:06.008314',2);
INSERT INTO "tenants_auditentry" VALUES(33,'key tk_d6acce4e','created','upload','people.csv','[]','2027-01-04 14:15:09.358494',2);
INSERT INTO "tenants_auditentry" VALUES(34,'key tk_d6acce4e','started','upload','people.csv','[]','2027-01-04 14:15:09.532533',2);
INSERT INTO "tenants_auditentry" VALUES(35,'key tk_a6d1cf64','created','channel config','email','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 14:15:10.229477',3);
INSERT INTO "tenants_auditentry" VALUES(36,'key tk_a6d1cf64','created','channel config','webhook','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 14:15:10.253801',3);
INSERT INTO "tenants_auditentry" VALUES(37,'key tk_a6d1cf64','created','channel config','whatsapp','["channel", "key", "max_in_flight", "provider", "settings"]','2027-01-04 14:15:10.281287',3);
INSERT INTO "tenants_auditentry" VALUES(38,'key tk_a6d1cf64','created','WhatsApp template','shipped','["approved", "content", "default_locale", "key"]','2027-01-04 14:15:10.312711',3);
INSERT INTO "tenants_auditentry" VALUES(39,'key tk_a6d1cf64','created','template','plain','["content", "default_locale", "key"]','2027-01-04 14:15:10.388412',3);
INSERT INTO "tenants_auditentry" VALUES(40,'key tk_a6d1cf64','created','template','listed','["content", "default_locale", "key"]','2027-01-04 14:15:10.448018',3);
INSERT INTO "tenants_auditentry" VALUES(41,'key tk_a6d1cf64','created','rule','mailed','["event_type", "key", "steps"]','2027-01-04 14:15:10.486766',3);
INSERT INTO "tenants_auditentry" VALUES(42,'key tk_a6d1cf64','created','rule','gathered','["event_type", "key", "steps"]','2027-01-04 14:15:10.510810',3);
INSERT INTO "tenants_auditentry" VALUES(43,'key tk_a6d1cf64','created','rule','hooked','["event_type", "key", "steps"]','2027-01-04 14:15:10.534952',3);
INSERT INTO "tenants_auditentry" VALUES(44,'key tk_a6d1cf64','created','rule','shown','["event_type", "key", "steps"]','2027-01-04 14:15:10.563481',3);
INSERT INTO "tenants_auditentry" VALUES(45,'key tk_a6d1cf64','created','rule','chatted','["event_type", "key", "steps"]','2027-01-04 14:15:10.599021',3);
INSERT INTO "tenants_auditentry" VALUES(46,'key tk_a6d1cf64','created','upload','people.csv','[]','2027-01-04 14:15:10.877450',3);
INSERT INTO "tenants_auditentry" VALUES(47,'key tk_a6d1cf64','created','upload','people.csv','[]','2027-01-04 14:15:10.908406',3);
INSERT INTO "tenants_auditentry" VALUES(48,'key tk_a6d1cf64','started','upload','people.csv','[]','2027-01-04 14:15:11.000546',3);
INSERT INTO "tenants_auditentry" VALUES(49,'operator@example.com','started','bulk job','Bulk replay 1','[]','2027-01-04 14:15:21.784370',3);
INSERT INTO "tenants_auditentry" VALUES(50,'key tk_a6d1cf64','erased','recipient','(erased)','[]','2027-01-04 14:15:23.359058',3);
INSERT INTO "tenants_auditentry" VALUES(51,'key tk_a6d1cf64','started','upload','people.csv','[]','2027-01-04 14:15:23.460225',3);
INSERT INTO "tenants_auditentry" VALUES(52,'key tk_a6d1cf64','created','upload','people.csv','[]','2027-01-04 14:15:23.494776',3);
INSERT INTO "tenants_member" VALUES(1,'owner',NULL,NULL,'2027-01-04 14:14:59.312111',1,1);
INSERT INTO "tenants_member" VALUES(2,'editor',NULL,NULL,'2027-01-04 14:15:03.858674',2,2);
INSERT INTO "tenants_member" VALUES(3,'viewer','2027-01-04 14:15:05.154448','9386d174426dcc039eb788b48ae3dff614477d83f71ada49b83dd32989b330c4','2027-01-04 14:15:05.154312',3,2);
INSERT INTO "tenants_tenant" VALUES(1,'demo','Demo','en','UTC','','{}',0,'[]','[]',NULL,'{}',NULL,0,'gAAAAABrO6lj2KyFmYq5p-FvsN_ulkuQ0bQMEg4s71rV1D7Jge_SzWxBZTl-rAjHnHJDUAIaTv76BwYfMtuz8L2pKJaVwKRYNXZZjSYQSBfqz7TveDZ1lOQFug9JtKGirUH4xa8zQCbT7xTucUIoFjZr9Gq-kvG6s6RtdwgE1Q4r4unzG3yKz_M=','gAAAAABrO6ljoqEiByT2LvCXSgYLjpJKHM34Pp1UZYS0YlZL-9Q3osLFxXjDcFAbYFXqTMdKyVRXzsqSLmmCdnpRZDwpNfW0ZA==',NULL,41526678403766111,'2027-01-04 14:14:59.310833');
INSERT INTO "tenants_tenant" VALUES(2,'shop','Shop','en','Asia/Riyadh','','{}',0,'[]','[]',NULL,'{"email": 1000}',30,0,'gAAAAABrO6lpc1LY95YF9DvVdz1yIroEX-QU4IKm7BnEBFKF-FxE4qmBoCaEZjqdf_4V6B0iJ_p3XF0HhzoEqcWCg0eLTkARkx3j_FgDU_ix2BVUIBc_jPxRqBV2OXWPOdMTWBXbWfFZuX-I2z9UOlWEl1bvHP7ABWx-ayjNtq1mm01vtacgoq4=','gAAAAABrO6lpDSeXI87IeGn38fQS4ysFGUEjC4EH1CC29xHPwKnxZk1fdODGW3BUZOFTVUNrIbwUppqsxEpuST4OqnhvhCxUnEDx6xpmkehZ6qU0vf_Kwe2-uRQF04fJhsdh2HPbHLgIjcMWkXUHEBxH7dtPZWHkWw3RLOU_rhWS7gtk7M5G3bw=','2027-01-11 14:15:05.264336',3304316968167624023,'2027-01-04 14:15:03.783061');
INSERT INTO "tenants_tenant" VALUES(3,'depot','Depot','en','UTC','','{}',0,'[]','[]',NULL,'{}',NULL,0,'gAAAAABrO6ln7vvUilnhtiJVxKCFjgdMcAuKitcC-jdsa_PVghshNjc29MuM0BEGFohSs32VgK7RWBuqUOqHIeIIxb9Pp2A3vCeYWlluxDxif103kYH_RSXMcAkEhudrcwODW0bkdv1tqCkWl7RS67ecTaPotIGzhezA9nTVboXcpmeicXMmFFo=','gAAAAABrO6lnghq5Nm7vIBcmQG71-vOgP81oGfAEgKgkntuYZrE41_FwjYKiwN6ezAc4m8afkTAbTVZtQgTXS2yzP54MG4nM0g==',NULL,4417046249004422096,'2027-01-04 14:15:03.808041');
INSERT INTO "tenants_tries" VALUES('f2304c4f7b605923274abf7562f49d9912db49917df85da14278185c5541f5f9',1,'2027-01-04 14:30:00.216625');
INSERT INTO "tenants_tries" VALUES('8ea6a33c9b88a7c2507f56f73236e633bfb8e50710810517c3c88ceca121bac3',1,'2027-01-04 14:30:00.235665');
INSERT INTO "tenants_tries" VALUES('e97b60c501e9c613f684e9ec34e720f39b0adf3d73fff5abb556bf0764d927cf',1,'2027-01-04 14:30:00.240133');
INSERT INTO "tenants_user" VALUES(1,'pbkdf2_sha256$1000000$VIczRveClEDeTHccXRtNOO$wsaAcHf7kP4dGjR+FYDMbqBQJecRAOavhe0MJj95s1c=','2027-01-04 14:15:02.536912','operator@example.com','',1,1,'2027-01-04 14:14:58.322541');
INSERT INTO "tenants_user" VALUES(2,'pbkdf2_sha256$1000000$eEFAi2rBZjIrquufT6sNzk$Llik9tOlWA3VcsQM+FBzlnRCBhHWS4vSorgU3W4a3J8=',NULL,'editor@example.com','Editor',1,0,'2027-01-04 14:15:03.858290');
INSERT INTO "tenants_user" VALUES(3,'!ObeuN7e5Z6KG2SheKRvqOiwY4R1e5lVpu96Q74sJ',NULL,'viewer@example.com','',1,0,'2027-01-04 14:15:05.153975');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('django_migrations',22);
INSERT INTO "sqlite_sequence" VALUES('django_admin_log',0);
INSERT INTO "sqlite_sequence" VALUES('django_content_type',52);
INSERT INTO "sqlite_sequence" VALUES('auth_permission',208);
INSERT INTO "sqlite_sequence" VALUES('auth_group',0);
INSERT INTO "sqlite_sequence" VALUES('channels_app_channelconfig',12);
INSERT INTO "sqlite_sequence" VALUES('channels_app_whatsapptemplate',2);
INSERT INTO "sqlite_sequence" VALUES('channels_app_whatsappapproval',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_idempotencykey',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_recipient',10);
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
INSERT INTO "sqlite_sequence" VALUES('tenants_auditentry',52);
INSERT INTO "sqlite_sequence" VALUES('tenants_member',3);
INSERT INTO "sqlite_sequence" VALUES('channels_app_channelconfig_granted_to',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_template_granted_to',1);
INSERT INTO "sqlite_sequence" VALUES('channels_app_whatsapptemplate_granted_to',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_searchnote',39);
INSERT INTO "sqlite_sequence" VALUES('notifications_rollup',32);
INSERT INTO "sqlite_sequence" VALUES('notifications_attempt',9);
INSERT INTO "sqlite_sequence" VALUES('notifications_dailycount',5);
INSERT INTO "sqlite_sequence" VALUES('notifications_uploadpiece',4);
INSERT INTO "sqlite_sequence" VALUES('notifications_total',12);
INSERT INTO "sqlite_sequence" VALUES('notifications_searchblock',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_receipt',2);
INSERT INTO "sqlite_sequence" VALUES('notifications_uploadbatch',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_bulkjob',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_expansion',1);
INSERT INTO "sqlite_sequence" VALUES('notifications_attachment',1);
COMMIT;
