package dev.ringfort.server.archive;

import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.admin.BackupLocation;
import dev.ringfort.core.bytes.Bytes;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.URI;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * A prefix in S3 or a server like it. No other class touches the AWS SDK, so it is loaded only when it is used. It is told
 * everything, and so never looks into variables, profiles or a metadata service for a key, a region or an endpoint.
 */
final class S3Bucket implements Bucket {
    private static final String DEFAULT_REGION = "us-east-1";

    private final BackupLocation location;
    private final S3Client client;
    private final String bucket;
    private final String root;

    private S3Bucket(BackupLocation location, S3Client client) {
        this.location = location;
        this.client = client;
        String[] parts =
                (location.url().substring(BackupLocation.S3.length()).replaceFirst("/$", "") + "/").split("/", 2);
        bucket = parts[0];
        root = parts[1];
    }

    static Bucket at(BackupLocation location) {
        BackupLocation.Key key = requireNonNull(location.key());
        Region region = Region.of(requireNonNullElse(location.region(), DEFAULT_REGION));
        URI endpoint = URI.create(requireNonNullElseGet(
                location.endpoint(),
                () -> "https://" + S3Client.serviceMetadata().endpointFor(region)));
        return new S3Bucket(
                location,
                S3Client.builder()
                        .httpClientBuilder(UrlConnectionHttpClient.builder()
                                .connectionTimeout(Duration.ofSeconds(3))
                                .socketTimeout(Duration.ofSeconds(60)))
                        .credentialsProvider(StaticCredentialsProvider.create(
                                key.sessionToken() == null
                                        ? AwsBasicCredentials.create(key.id(), key.secret())
                                        : AwsSessionCredentials.create(key.id(), key.secret(), key.sessionToken())))
                        .region(region)
                        .endpointOverride(endpoint)
                        .forcePathStyle(location.endpoint() != null)
                        .defaultsMode(DefaultsMode.STANDARD)
                        .overrideConfiguration(settings -> settings.defaultProfileFile(
                                ProfileFile.aggregator().build()))
                        // Many compatible servers lack the newer checksums. Each has Content-MD5.
                        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                        .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                        .serviceConfiguration(settings -> settings.chunkedEncodingEnabled(false))
                        .build());
    }

    @Override
    public void put(String key, Bytes content) {
        MessageDigest md5 = StoredFile.digest("MD5");
        md5.update(content.asBuffer());
        String sum = Base64.getEncoder().encodeToString(md5.digest());
        var body = RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(content.array(), content.offset(), content.length()),
                content.length(),
                "application/octet-stream");
        call(
                "write",
                () -> client.putObject(
                        request -> request.bucket(bucket).key(root + key).contentMD5(sum), body));
    }

    @Override
    public Optional<InputStream> open(String key) {
        return call("read", () -> {
            try {
                return Optional.of(
                        client.getObject(request -> request.bucket(bucket).key(root + key)));
            } catch (NoSuchKeyException _) {
                return Optional.empty();
            }
        });
    }

    @Override
    public SortedMap<String, Long> list(String prefix) {
        return call("list", () -> {
            SortedMap<String, Long> found = new TreeMap<>();
            client.listObjectsV2Paginator(request -> request.bucket(bucket).prefix(root + prefix))
                    .contents()
                    .forEach(object -> found.put(object.key().substring(root.length()), object.size()));
            return found;
        });
    }

    @Override
    public void delete(String key) {
        call(
                "delete from",
                () -> client.deleteObject(request -> request.bucket(bucket).key(root + key)));
    }

    @Override
    public void close() {
        client.close();
    }

    /** Of a server's complaint only the code is passed on, since its text may quote the request. */
    @CanIgnoreReturnValue
    private <T> T call(String verb, Supplier<T> call) {
        try {
            return call.get();
        } catch (S3Exception e) {
            String complaint = "cannot %s %s: the server says %s (HTTP %d)"
                    .formatted(
                            verb,
                            location,
                            requireNonNullElse(e.awsErrorDetails().errorCode(), "no"),
                            e.statusCode());
            throw e.statusCode() >= HTTP_INTERNAL_ERROR || e.isThrottlingException()
                    ? BackupException.forNow("%s", complaint)
                    : BackupException.because("%s", complaint);
        } catch (SdkException e) {
            throw BackupException.forNow("cannot %s %s: %s", verb, location, String.valueOf(e.getMessage()));
        }
    }
}
