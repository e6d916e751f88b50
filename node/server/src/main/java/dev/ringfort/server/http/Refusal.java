package dev.ringfort.server.http;

import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;

import java.util.Map;

/** Ends a request with an error status and a message for the caller. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Response response;

    public Refusal(int status, String message) {
        this(status, message, Map.of());
    }

    Refusal(int status, String message, Map<String, String> headers) {
        super(message, null, false, false);
        response = Response.failure(status, message).with(headers);
    }

    /** Asks for a login. */
    public static Refusal challenge(String reason) {
        return new Refusal(
                HTTP_UNAUTHORIZED, reason, Map.of("WWW-Authenticate", "Basic realm=\"Ringfort\", charset=\"UTF-8\""));
    }

    Response response() {
        return response;
    }
}
