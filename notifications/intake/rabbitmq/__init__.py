"""The RabbitMQ entry point: a consumer that reads events from a queue."""
