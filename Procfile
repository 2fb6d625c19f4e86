web: python manage.py web
worker: python manage.py worker
beat: python manage.py beat
grpc: python manage.py grpc
consume: python manage.py consume
release: python manage.py release
