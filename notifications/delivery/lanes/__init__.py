"""What can hold a lane: the circuit breaker, rate limits and daily caps."""
