package dev.ringfort.server.http;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_ENTITY_TOO_LARGE;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsExchange;
import dev.ringfort.admin.AdminJson;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;

/** One HTTP request, read whole. Its methods throw a {@link Refusal} for what the caller got wrong. */
public final class Request {
    private static final int LARGEST_BODY = 64 << 10;

    private final HttpExchange exchange;
    private final byte[] body;

    Request(HttpExchange exchange) throws IOException {
        this.exchange = exchange;
        this.body = exchange.getRequestBody().readNBytes(LARGEST_BODY + 1);
        if (body.length > LARGEST_BODY) {
            throw new Refusal(HTTP_ENTITY_TOO_LARGE, "a request's body may have at most " + LARGEST_BODY + " bytes");
        }
    }

    public String method() {
        return exchange.getRequestMethod();
    }

    public void requireMethod(String... allowed) {
        if (!List.of(allowed).contains(method())) {
            String methods = String.join(", ", allowed);
            exchange.getResponseHeaders().set("Allow", methods);
            throw new Refusal(HTTP_BAD_METHOD, path() + " takes " + methods + ", not " + method());
        }
    }

    /** With its percent escapes decoded. */
    public String path() {
        return exchange.getRequestURI().getPath();
    }

    public Optional<String> header(String name) {
        return Optional.ofNullable(exchange.getRequestHeaders().getFirst(name));
    }

    public Optional<String> parameter(String name) {
        return Stream.ofNullable(exchange.getRequestURI().getRawQuery())
                .flatMap(query -> Arrays.stream(query.split("&")))
                .filter(pair -> pair.startsWith(name + "="))
                .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
                .findFirst();
    }

    public InetAddress caller() {
        return exchange.getRemoteAddress().getAddress();
    }

    public boolean isEncrypted() {
        return exchange instanceof HttpsExchange;
    }

    /** Whether the caller has shown a certificate. The handshake has refused any but a node's. */
    public boolean isFromNode() {
        try {
            return exchange instanceof HttpsExchange tls && tls.getSSLSession().getPeerCertificates().length > 0;
        } catch (SSLPeerUnverifiedException none) {
            return false;
        }
    }

    /** A refusal that asks for a login. */
    public Refusal challenge(String reason) {
        exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"Ringfort\", charset=\"UTF-8\"");
        return new Refusal(HTTP_UNAUTHORIZED, reason);
    }

    public boolean hasBody() {
        return body.length > 0;
    }

    public <T extends Record> T json(Class<T> type) {
        try {
            return AdminJson.decode(body, type);
        } catch (IllegalArgumentException e) {
            throw new Refusal(HTTP_BAD_REQUEST, "the body is " + e.getMessage());
        }
    }
}
