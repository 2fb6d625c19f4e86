web: python manage.py web
worker: python manage.py worker
beat: python manage.py beat
release: python manage.py release
