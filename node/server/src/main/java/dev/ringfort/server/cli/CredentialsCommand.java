package dev.ringfort.server.cli;

import static java.util.Objects.requireNonNull;

import dev.ringfort.admin.Account;
import dev.ringfort.admin.tls.Authority;
import dev.ringfort.admin.tls.Credentials;
import dev.ringfort.server.tls.CredentialsFolder;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.bouncycastle.util.IPAddress;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ringfort credentials}. */
@Command(
        name = "credentials",
        description =
                "Make a cluster's certificates and its first superuser's password; or, in a folder that has them, renew the certificates.",
        sortOptions = false)
final class CredentialsCommand implements Runnable {
    private static final Pattern DNS_NAME =
            Pattern.compile("(\\*\\.)?(?=.*[A-Za-z])[A-Za-z0-9-]{1,63}(\\.[A-Za-z0-9-]{1,63}){0,30}");

    @Parameters(paramLabel = "DIR", description = "Where they go.")
    String path = "";

    @Option(
            names = "--host",
            paramLabel = "NAME",
            split = ",",
            description =
                    "A DNS name or an address by which clients reach nodes, such as *.db.example.com. Each node adds its own address. Default: as before.")
    List<String> hosts = new ArrayList<>();

    @Option(
            names = "--new-authority",
            description = "Replace the authority too. The last one stays trusted until this is done again.")
    boolean newAuthority;

    private final Surroundings surroundings;

    CredentialsCommand(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    @Override
    public void run() {
        var folder = new CredentialsFolder(Sources.parse("DIR", path, Parse::path));
        List<String> named = hosts.stream()
                .map(host -> Sources.parse("--host", host, CredentialsCommand::host))
                .toList();
        Instant now = Instant.now();
        if (Files.exists(folder.path().resolve(Authority.FILE))) {
            renew(folder, named, now);
        } else {
            create(folder, named, now);
        }
    }

    private void create(CredentialsFolder folder, List<String> named, Instant now) {
        if (Credentials.FILES.stream().map(folder.path()::resolve).anyMatch(Files::exists)) {
            throw new UsageException(
                    "%s has certificates but no %s, so new ones would shut out every node and client. Run this where that file is kept, or give a new folder"
                            .formatted(folder.path(), Authority.FILE));
        }
        Map.of(Account.USERNAME, "admin", Account.PASSWORD, Account.randomPassword())
                .forEach((name, line) -> {
                    if (!Files.exists(folder.path().resolve(name))) {
                        folder.write(name, line + "\n");
                    }
                });
        write(folder, Authority.create(now), named, now);
        surroundings.out().print("""
                Made these in %1$s:
                  ca.crt              for clients and nodes
                  tls.crt, tls.key    for nodes only
                  username, password  the first superuser, for the first node
                  authority.pem       renews the certificates; keep it safe, and off the nodes
                Start each node, and `ringfort shell` and `ringfort admin`, with --credentials %1$s
                """.formatted(folder.path()));
    }

    private void renew(CredentialsFolder folder, List<String> named, Instant now) {
        Authority authority = folder.parse(List.of(Authority.FILE), Authority::parse);
        boolean replaced = newAuthority || authority.validity().isDue(now);
        List<String> names =
                named.isEmpty() ? folder.parse(List.of(Credentials.CERTIFICATE), Credentials::hostsIn) : named;
        Credentials issued = write(folder, replaced ? authority.successor(now) : authority, names, now);
        PrintWriter out = surroundings.out();
        out.printf(
                "Renewed until %s. Copy ca.crt, tls.crt and tls.key to every node; none needs a restart.%n",
                issued.validity().until());
        if (replaced) {
            out.println(
                    "The authority is new. Every node and client must have this ca.crt before it is replaced again.");
        }
    }

    /** The authority comes first, so that a second run can finish what an interrupted one began. */
    private static Credentials write(CredentialsFolder folder, Authority authority, List<String> names, Instant now) {
        folder.write(Authority.FILE, requireNonNull(authority.files().get(Authority.FILE)));
        // Nothing here would renew them by itself, so they hold for as long as the authority does.
        Credentials issued = authority.issue(names, Authority.LIFE, now);
        issued.files().forEach(folder::write);
        return issued;
    }

    private static String host(String text) {
        if (!DNS_NAME.matcher(text).matches() && !IPAddress.isValid(text)) {
            throw new IllegalArgumentException("'" + text + "' is neither a DNS name nor an address");
        }
        return text;
    }
}
