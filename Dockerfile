FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 PORT=8000
WORKDIR /app

COPY requirements/base.txt requirements/base.txt
RUN pip install --no-cache-dir -r requirements/base.txt && useradd --system tidings

COPY . .
RUN python -m compileall -q .

USER tidings
EXPOSE 8000
CMD ["python", "manage.py", "web"]
