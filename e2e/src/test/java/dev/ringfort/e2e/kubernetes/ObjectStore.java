package dev.ringfort.e2e.kubernetes;

import static dev.ringfort.e2e.kubernetes.Patience.await;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringfort.admin.Account;
import dev.ringfort.admin.BackupLocation;
import dev.ringfort.e2e.program.Program;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A real S3-compatible server, SeaweedFS, with one bucket and one key. It listens only where the cluster's machines reach this one. */
final class ObjectStore implements AutoCloseable {
    static final String BUCKET = "backups";

    private final String keyId = "e2e";
    private final String secret = Account.randomPassword();
    private final Process server;
    private final String endpoint;

    ObjectStore(Scenario scenario, Path folder) throws IOException {
        String address = addressFacing(scenario);
        endpoint = "http://" + address + ":8333";
        var builder = new ProcessBuilder(
                        System.getProperty("e2e.weed"),
                        "-logtostderr",
                        "server",
                        "-dir=" + folder,
                        "-ip=127.0.152.9",
                        "-master.telemetry=false",
                        "-master.volumeSizeLimitMB=64",
                        "-volume.max=32",
                        "-volume.minFreeSpace=0",
                        "-filer.localSocket=" + folder.resolve("filer.sock"),
                        "-s3",
                        "-s3.ip.bind=" + address,
                        "-s3.port.iceberg=0",
                        "-s3.localSocket=" + folder.resolve("s3.sock"))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        builder.environment().putAll(key());
        server = builder.start();
    }

    void awaitBucket() {
        await("the S3 server has the bucket")
                .failFast(() -> !server.isAlive())
                .until(() -> curl("", "--request", "PUT").attempt().exitCode() == 0);
    }

    String endpoint() {
        return endpoint;
    }

    /** As variables, or a Secret's entries. */
    Map<String, String> key() {
        return Map.of(BackupLocation.Key.ID, keyId, BackupLocation.Key.SECRET, secret);
    }

    /** The first thousand that begin so. */
    List<String> keys(String prefix) {
        String listing =
                curl("?list-type=2&prefix=" + URLEncoder.encode(prefix, UTF_8)).run();
        return Pattern.compile("<Key>(.*?)</Key>")
                .matcher(listing)
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    @Override
    public void close() {
        var _ = server.destroyForcibly().onExit().join();
    }

    private Program curl(String suffix, String... options) {
        return Program.of(
                        "curl",
                        "--silent",
                        "--fail",
                        "--max-time",
                        "60",
                        "--noproxy",
                        "*",
                        "--config",
                        "-",
                        "--aws-sigv4",
                        "aws:amz:us-east-1:s3",
                        "--header",
                        "x-amz-content-sha256: UNSIGNED-PAYLOAD")
                .with(options)
                .with(endpoint + "/" + BUCKET + suffix)
                .reading("user = " + keyId + ":" + secret);
    }

    /** Connecting a datagram socket sends nothing. */
    private static String addressFacing(Scenario scenario) throws IOException {
        String machine = scenario.client().nodes().list().getItems().getFirst().getStatus().getAddresses().stream()
                .filter(each -> each.getType().equals("InternalIP"))
                .findFirst()
                .orElseThrow()
                .getAddress();
        try (var socket = new DatagramSocket()) {
            socket.connect(InetAddress.ofLiteral(machine), 1);
            return socket.getLocalAddress().getHostAddress();
        }
    }
}
