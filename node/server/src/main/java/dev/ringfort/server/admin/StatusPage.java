package dev.ringfort.server.admin;

import static java.net.HttpURLConnection.HTTP_OK;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.server.http.Request;
import dev.ringfort.server.http.Response;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Serves the files of the status page, which hold no data: its scripts ask the admin API. They are not modules, because a
 * browser fetches those with an Origin, which {@link Forgery} refuses.
 */
final class StatusPage {
    private static final Pattern FILE = Pattern.compile("/status/([a-z]+\\.(?:css|js|svg))");

    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    /** Trusted types without a policy make the browser refuse every way of turning a string into markup or code. */
    private static final String POLICY = String.join(
            "; ",
            "default-src 'none'",
            "script-src 'self'",
            "style-src 'self'",
            "img-src 'self'",
            "connect-src 'self'",
            "base-uri 'none'",
            "form-action 'none'",
            "frame-ancestors 'none'",
            "require-trusted-types-for 'script'",
            "trusted-types 'none'");

    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy", POLICY,
            "Cross-Origin-Opener-Policy", "same-origin",
            "Cross-Origin-Resource-Policy", "same-origin",
            "Referrer-Policy", "no-referrer",
            "Cache-Control", "no-store");

    private StatusPage() {}

    /** Empty if the page has no such file. Waits for the disk. */
    static Optional<Response> answer(Request request) {
        return fileAt(request.path())
                .flatMap(name -> read(name).map(content -> {
                    request.requireMethod("GET");
                    String type = TYPES.get(name.substring(name.indexOf('.') + 1));
                    return new Response(HTTP_OK, type + "; charset=utf-8", content, HEADERS);
                }));
    }

    private static Optional<String> fileAt(String path) {
        Matcher file = FILE.matcher(path);
        if (file.matches()) {
            return Optional.of(file.group(1));
        }
        return path.equals("/") ? Optional.of("index.html") : Optional.empty();
    }

    private static Optional<Bytes> read(String name) {
        try (InputStream in = StatusPage.class.getResourceAsStream("/status/" + name)) {
            return in == null ? Optional.empty() : Optional.of(Bytes.wrap(in.readAllBytes()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
