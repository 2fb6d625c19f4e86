web: python manage.py web
worker: python manage.py worker
beat: python manage.py beat
grpc: python manage.py grpc
smtp: python manage.py smtp
consume: python manage.py consume
release: python manage.py release
