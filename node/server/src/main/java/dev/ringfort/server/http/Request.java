package dev.ringfort.server.http;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringfort.admin.AdminJson;
import dev.ringfort.core.bytes.Bytes;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.ssl.SslHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;

/**
 * One HTTP request, read whole. Its methods throw a {@link Refusal} for what the caller got wrong.
 *
 * @param target the path and the query, as they were sent
 */
public record Request(
        String method, String target, HttpHeaders headers, Bytes body, InetAddress caller, Optional<SSLSession> tls) {
    static Request of(FullHttpRequest message, Channel channel) {
        return new Request(
                message.method().name(),
                message.uri(),
                message.headers(),
                Bytes.wrap(ByteBufUtil.getBytes(message.content())),
                ((InetSocketAddress) channel.remoteAddress()).getAddress(),
                Optional.ofNullable(channel.pipeline().get(SslHandler.class))
                        .map(handler -> handler.engine().getSession()));
    }

    public void requireMethod(String... allowed) {
        if (!List.of(allowed).contains(method)) {
            String methods = String.join(", ", allowed);
            throw new Refusal(
                    HTTP_BAD_METHOD, path() + " takes " + methods + ", not " + method, Map.of("Allow", methods));
        }
    }

    /** With its percent escapes decoded. */
    public String path() {
        return Objects.toString(uri().getPath(), "");
    }

    public Optional<String> header(String name) {
        return Optional.ofNullable(headers.get(name));
    }

    public Optional<String> parameter(String name) {
        return Stream.ofNullable(uri().getRawQuery())
                .flatMap(query -> Arrays.stream(query.split("&")))
                .filter(pair -> pair.startsWith(name + "="))
                .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
                .findFirst();
    }

    public boolean isEncrypted() {
        return tls.isPresent();
    }

    /** Whether the caller has shown a certificate. The handshake has refused any but a node's. */
    public boolean isFromNode() {
        try {
            return tls.isPresent() && tls.get().getPeerCertificates().length > 0;
        } catch (SSLPeerUnverifiedException none) {
            return false;
        }
    }

    public boolean hasBody() {
        return !body.isEmpty();
    }

    public <T extends Record> T json(Class<T> type) {
        try {
            return AdminJson.decode(body.toArray(), type);
        } catch (IllegalArgumentException e) {
            throw new Refusal(HTTP_BAD_REQUEST, "the body is " + e.getMessage());
        }
    }

    /** Without the headers and the body, which may hold a password. */
    @Override
    public String toString() {
        return method + " " + target;
    }

    private URI uri() {
        try {
            return new URI(target);
        } catch (URISyntaxException e) {
            throw new Refusal(HTTP_BAD_REQUEST, "the address is malformed: " + e.getReason());
        }
    }
}
