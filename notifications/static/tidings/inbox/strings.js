// `unread` is keyed by the plural categories of Intl.PluralRules.
export const translations = {
  en: {
    title: "Notifications",
    unread: { other: "{count} unread" },
    markAllRead: "Mark all as read",
    markRead: "Mark as read",
    markUnread: "Mark as unread",
    archive: "Archive",
    more: "Show older",
    loading: "Loading…",
    empty: "You're all caught up.",
    offline: "Reconnecting…",
    failed: "That didn't work. Try again.",
  },
  ar: {
    title: "الإشعارات",
    unread: {
      one: "إشعار واحد غير مقروء",
      two: "إشعاران غير مقروءين",
      few: "{count} إشعارات غير مقروءة",
      many: "{count} إشعارًا غير مقروء",
      other: "{count} إشعار غير مقروء",
    },
    markAllRead: "تحديد الكل كمقروء",
    markRead: "تحديد كمقروء",
    markUnread: "تحديد كغير مقروء",
    archive: "أرشفة",
    more: "عرض الأقدم",
    loading: "جارٍ التحميل…",
    empty: "لا توجد إشعارات.",
    offline: "جارٍ إعادة الاتصال…",
    failed: "تعذّر ذلك. حاول مرة أخرى.",
  },
};

const UNITS = { year: 31536000, month: 2592000, day: 86400, hour: 3600, minute: 60 };

export function localize(lang, own) {
  const locale = localeOf(lang);
  const words = { ...translations.en, ...translations[locale.language], ...own };
  const numbers = new Intl.NumberFormat(locale);
  const plurals = new Intl.PluralRules(locale);
  const times = new Intl.RelativeTimeFormat(locale, { numeric: "auto" });
  return {
    ...words,
    locale,
    direction: (locale.getTextInfo?.() ?? locale.textInfo)?.direction,
    number: numbers.format,
    unread: (count) =>
      (words.unread[plurals.select(count)] ?? words.unread.other).replace("{count}", numbers.format(count)),
    ago(time) {
      const seconds = (Date.now() - time) / 1000;
      const unit = Object.keys(UNITS).find((name) => seconds >= UNITS[name]);
      return unit ? times.format(-Math.floor(seconds / UNITS[unit]), unit) : times.format(0, "second");
    },
  };
}

function localeOf(lang) {
  try {
    return new Intl.Locale(lang);
  } catch {
    return new Intl.Locale("en");
  }
}
