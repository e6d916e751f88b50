package dev.ringfort.server.cli;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.util.Objects.requireNonNull;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.BackupClient;
import dev.ringfort.admin.BackupInfo;
import dev.ringfort.admin.BackupLocation;
import dev.ringfort.admin.BackupName;
import dev.ringfort.admin.BackupRun;
import dev.ringfort.admin.RestoreRun;
import dev.ringfort.admin.Restored;
import dev.ringfort.server.shell.Printable;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The verbs that back a whole cluster up, and restore a new one. */
final class BackupVerbs {
    private static final Duration POLL = Duration.ofMillis(400);

    private BackupVerbs() {}

    static String state(BackupInfo backup) {
        return backup.state().name().toLowerCase(Locale.ROOT);
    }

    abstract static class AtLocation extends AdminVerb {
        @Parameters(
                index = "0",
                paramLabel = "LOCATION",
                description =
                        "s3://BUCKET/PREFIX, with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY set; or the absolute path of a folder that all nodes share.")
        String url = "";

        @Option(
                names = "--endpoint",
                paramLabel = "URL",
                description = "Of an S3-compatible server. Default: AWS_ENDPOINT_URL, or Amazon's.")
        @Nullable
        String endpoint;

        @Option(names = "--region", paramLabel = "NAME", description = "Default: AWS_REGION, or us-east-1.")
        @Nullable
        String region;

        BackupLocation location() {
            return Sources.parse(
                    "LOCATION",
                    url,
                    given -> given.startsWith(BackupLocation.S3)
                            ? new BackupLocation(
                                    given,
                                    orVariable(endpoint, "AWS_ENDPOINT_URL"),
                                    orVariable(region, "AWS_REGION"),
                                    BackupLocation.Key.in(variables()))
                            : new BackupLocation(given, null, null, null));
        }

        private @Nullable String orVariable(@Nullable String typed, String variable) {
            String value = typed != null ? typed : variables().getOrDefault(variable, "");
            return value.isEmpty() ? null : value;
        }

        private Map<String, String> variables() {
            return requireNonNull(admin).surroundings().variables();
        }
    }

    abstract static class Named extends AtLocation {
        @Parameters(index = "1", paramLabel = "NAME", description = "The backup's.")
        String name = "";

        BackupName backup() {
            BackupLocation location = location();
            return Sources.parse("NAME", name, given -> new BackupName(location, given, null));
        }
    }

    /** A verb that takes step after step, and waits out what passes. */
    abstract static class Conducted extends Named {
        interface Step {
            /** Gives how many percent are done. */
            int take() throws AdminException;
        }

        @Option(
                names = "--patience",
                paramLabel = "SECONDS",
                description = "How long to wait for a member that is down, or for data that moves. Default: 600.")
        long patience = 600;

        void conduct(Step step, PrintWriter out) throws AdminException, InterruptedException {
            String said = "0%";
            for (Instant advanced = Instant.now(); ; Thread.sleep(POLL)) {
                String news;
                try {
                    int percent = step.take();
                    if (percent == 100) {
                        return;
                    }
                    news = percent / 10 * 10 + "%";
                    advanced = percent > 0 ? Instant.now() : advanced;
                } catch (AdminException e) {
                    boolean passing =
                            !(e instanceof AdminException.Refused refused) || refused.status() == HTTP_UNAVAILABLE;
                    if (!passing || Duration.between(advanced, Instant.now()).toSeconds() >= patience) {
                        throw e;
                    }
                    news = "Waiting: " + e.getMessage();
                }
                if (!news.equals(said)) {
                    out.println(Printable.of(news));
                    out.flush();
                    said = news;
                }
            }
        }
    }

    @Command(name = "backup", description = "Back the whole cluster up, or go on with a backup that is incomplete.")
    static final class Take extends Conducted {
        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out)
                throws AdminException, InterruptedException {
            var backups = new BackupClient(client);
            var backup = new BackupName(
                    location(), backup().name(), backups.begin(node, backup()).id());
            conduct(() -> new BackupRun(client, node, backup).advance().percent(), out);
            BackupInfo done = backups.begin(node, backup);
            out.printf(
                    "Backup %s is complete: %s, of which %s were uploaded.%n",
                    done.name(), Columns.size(done.bytes()), Columns.size(done.uploadedBytes()));
        }
    }

    @Command(
            name = "restore",
            description = "Fill a new cluster from a backup, or go on with that. Start all its nodes first.")
    static final class Restore extends Conducted {
        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out)
                throws AdminException, InterruptedException {
            BackupName backup = backup();
            Restored earlier = new BackupClient(client).restored(node);
            if (earlier.done()) {
                throw new AdminException.Refused(
                        HTTP_CONFLICT, "this cluster has been restored already, from backup " + earlier.name());
            }
            conduct(new RestoreRun(client, node, backup)::advance, out);
            out.printf("Backup %s is restored, and the cluster serves.%n", backup.name());
        }
    }

    @Command(name = "listbackups", description = "Show the backups at a location.")
    static final class Show extends AtLocation {
        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out) throws AdminException {
            List<List<String>> rows = new ArrayList<>(
                    List.of(List.of("Name", "State", "Begun", "Members", "Size", "Uploaded", "Cluster ID")));
            new BackupClient(client)
                    .list(node, location())
                    .forEach(each -> rows.add(List.of(
                            Printable.of(each.name()),
                            state(each),
                            Objects.toString(each.begun(), ""),
                            String.valueOf(each.members()),
                            Columns.size(each.bytes()),
                            Columns.size(each.uploadedBytes()),
                            Objects.toString(each.clusterId(), ""))));
            Columns.aligned(rows).forEach(out::println);
        }
    }

    @Command(name = "verifybackup", description = "Read every file of a backup, and compare it with its checksum.")
    static final class Verify extends Named {
        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out) throws AdminException {
            out.printf(
                    "Backup %s is complete and intact.%n",
                    new BackupClient(client).verify(node, backup()).name());
        }
    }

    @Command(
            name = "finishbackup",
            description =
                    "Make a backup of all members' snapshots of one name, which have been copied to the location.")
    static final class Finish extends Named {
        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out) throws AdminException {
            out.printf(
                    "Backup %s is complete.%n",
                    new BackupClient(client).finish(node, backup()).name());
        }
    }

    @Command(name = "deletebackup", description = "Delete a backup, and the files that no other needs.")
    static final class Delete extends Named {
        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out) throws AdminException {
            new BackupClient(client).delete(node, backup());
        }
    }
}
