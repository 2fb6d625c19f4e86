"""The SMTP entrance. Each email becomes a direct send."""
