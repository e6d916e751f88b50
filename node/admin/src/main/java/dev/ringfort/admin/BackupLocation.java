package dev.ringfort.admin;

import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where backups are kept, and how to get in. A node holds it only in memory.
 *
 * @param url {@code s3://BUCKET/PREFIX}, or the absolute path of a folder that is the same on every node
 * @param endpoint of an S3-compatible server; absent for Amazon's own
 */
public record BackupLocation(
        String url,
        @Nullable String endpoint,
        @Nullable String region,
        @Nullable Key key) {
    public static final String S3 = "s3://";
    private static final Pattern BUCKET_AND_PREFIX =
            Pattern.compile("s3://[a-z0-9][a-z0-9.-]{1,62}(/(?!\\.\\.?(/|$))[\\w.=-]+)*/?");
    private static final Pattern ENDPOINT =
            Pattern.compile("https?://([A-Za-z0-9.-]+|\\[[0-9A-Fa-f:]+])(:\\d{1,5})?/?");

    /** Its parts have these names as variables and in a Secret. */
    public record Key(String id, String secret, @Nullable String sessionToken) {
        public static final String ID = "AWS_ACCESS_KEY_ID";
        public static final String SECRET = "AWS_SECRET_ACCESS_KEY";
        public static final String SESSION_TOKEN = "AWS_SESSION_TOKEN";

        public Key {
            Fields.require(id, ID);
            Fields.require(secret, SECRET);
            if (!(id + Objects.toString(sessionToken, "")).matches("[!-~]+")) {
                throw new IllegalArgumentException(ID + " or " + SESSION_TOKEN + " has a character that no key has");
            }
        }

        public static Key in(Map<String, String> entries) {
            String token = entries.getOrDefault(SESSION_TOKEN, "").strip();
            return new Key(
                    entries.getOrDefault(ID, "").strip(),
                    entries.getOrDefault(SECRET, "").strip(),
                    token.isEmpty() ? null : token);
        }

        @Override
        public String toString() {
            return "a key";
        }
    }

    public BackupLocation {
        Fields.require(url, "url");
        // Neither is repeated in a message, since a mistaken one may hold a password.
        if (url.startsWith(S3)
                ? !BUCKET_AND_PREFIX.matcher(url).matches()
                : !url.startsWith("/") || url.contains("\0")) {
            throw new IllegalArgumentException("a location is s3://BUCKET/PREFIX, or the absolute path of a folder");
        }
        if (endpoint != null && !ENDPOINT.matcher(endpoint).matches()) {
            throw new IllegalArgumentException("an endpoint is https://HOST or http://HOST, perhaps with a port");
        }
        if (region != null && !region.matches("[A-Za-z0-9-]{1,63}")) {
            throw new IllegalArgumentException("a region is a name such as eu-west-1");
        }
        if (url.startsWith(S3)) {
            Fields.require(key, "the key");
        }
    }

    public static BackupLocation folder(Path folder) {
        return new BackupLocation(folder.toAbsolutePath().toString(), null, null, null);
    }

    @Override
    public String toString() {
        return url;
    }
}
