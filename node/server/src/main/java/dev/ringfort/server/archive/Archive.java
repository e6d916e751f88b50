package dev.ringfort.server.archive;

import dev.ringfort.admin.BackupInfo;
import dev.ringfort.admin.BackupLocation;
import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.MalformedException;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The backups at one location. Any number of nodes and clusters may use it at once, without a lock. Every call waits.
 *
 * <pre>
 * backups/NAME/begun            its {@link Heading}
 * backups/NAME/claims/HOST      the files of earlier backups on which a member builds
 * backups/NAME/parts/HOST       all of the member's files, once they are there
 * backups/NAME/manifest         every member's; with it the backup is complete
 * files/ID/FILE.N               the SSTables that the backup with this id has uploaded
 * </pre>
 */
public final class Archive implements AutoCloseable {
    static final String BACKUPS = "backups/";
    static final String BEGUN = "/begun";
    static final String CLAIMS = "/claims/";
    static final String PARTS = "/parts/";
    static final String MANIFEST = "/manifest";

    private static final int READ_BYTES = 256 << 10;

    private final Bucket bucket;
    private final String location;

    public Archive(BackupLocation location) {
        this(Bucket.at(location), location.url());
    }

    Archive(Bucket bucket, String location) {
        this.bucket = bucket;
        this.location = location;
    }

    /** Oldest first. */
    public List<BackupInfo> list() {
        return names().stream()
                .map(this::describe)
                .flatMap(Optional::stream)
                .sorted(Comparator.comparing(info -> info.begun() == null ? Instant.MIN : Instant.parse(info.begun())))
                .toList();
    }

    /** Gives what there is under the name, having begun it with this heading if there was nothing. */
    public BackupInfo begin(String name, Heading heading) {
        return describe(name).orElseGet(() -> {
            bucket.put(BACKUPS + name + BEGUN, Seal.around(heading::encode));
            return incomplete(name, heading);
        });
    }

    /** Of a backup that is running or complete. */
    public Heading heading(String name, UUID id) {
        return findHeading(name)
                .filter(found -> found.id().equals(id))
                .orElseThrow(() -> BackupException.because(
                        "backup %s is not at %s: it has been deleted, or not every node sees the same folder there",
                        name, location));
    }

    public Uploader uploader(String name, Heading heading, HostId member) {
        return new Uploader(this, bucket, name, heading, member);
    }

    /** Writes the manifest, if every member's part and every file is there. */
    public Inventory finish(String name) {
        Optional<Inventory> finished = findManifest(name);
        if (finished.isPresent()) {
            return finished.get();
        }
        Inventory whole = Inventory.joining(
                name,
                bucket.list(BACKUPS + name + PARTS).keySet().stream()
                        .filter(Archive::isWhole)
                        .flatMap(key -> read(name, key, Inventory::decode).stream())
                        .toList());
        requireFiles(name, whole);
        bucket.put(BACKUPS + name + MANIFEST, Seal.around(whole::encode));
        if (findHeading(name).isEmpty()) {
            bucket.delete(BACKUPS + name + MANIFEST);
            throw BackupException.because("backup %s was deleted while it was being finished", name);
        }
        return whole;
    }

    /** Refuses a backup that is missing or incomplete, or whose manifest is damaged. */
    public Inventory manifest(String name) {
        return findManifest(name)
                .orElseThrow(() -> bucket.list(BACKUPS + name + "/").isEmpty()
                        ? BackupException.because("there is no backup %s at %s", name, location)
                        : BackupException.because(
                                "backup %s is incomplete: it has no manifest, so not every member's files are known to be there",
                                name));
    }

    /** By their names and sizes, so it reads none. */
    public void requireFiles(String name, Inventory inventory) {
        Map<String, Long> sizes = sizesOf(inventory.files());
        inventory.files().filter(file -> !file.isIn(sizes)).findFirst().ifPresent(file -> {
            throw BackupException.damaged(name, "the file " + file.keys().getFirst() + " is missing or cut short");
        });
    }

    /** Hands the file's bytes over in order. They can be trusted only if it returns. */
    public void download(String name, StoredFile file, Consumer<Bytes> sink) {
        MessageDigest digest = StoredFile.digest("SHA-256");
        for (String key : file.keys()) {
            try (InputStream in = bucket.open(key)
                    .orElseThrow(() -> BackupException.damaged(name, "the file " + key + " is missing"))) {
                for (byte[] bytes = in.readNBytes(READ_BYTES); bytes.length > 0; bytes = in.readNBytes(READ_BYTES)) {
                    digest.update(bytes);
                    sink.accept(Bytes.wrap(bytes));
                }
            } catch (IOException e) {
                throw unreadable(key, e);
            }
        }
        if (!Bytes.wrap(digest.digest()).equals(file.sha256())) {
            throw BackupException.damaged(name, "the file " + file.keys().getFirst() + " does not match its checksum");
        }
    }

    /** Reads every file. One that is damaged is reported to later backups, which then upload it anew. */
    public Inventory verify(String name) {
        Inventory manifest = manifest(name);
        requireFiles(name, manifest);
        List<BackupException> damage = new ArrayList<>();
        manifest.files().forEach(file -> {
            try {
                download(name, file, _ -> {});
            } catch (BackupException e) {
                if (!e.isDamage()) {
                    throw e;
                }
                damage.add(e);
                bucket.put(Uploader.warningOf(file), Bytes.EMPTY);
            }
        });
        if (!damage.isEmpty()) {
            throw damage.getFirst();
        }
        return manifest;
    }

    /** Deletes the backup's records, and leaves its files to a {@link #sweep}. With an id, it leaves a backup of that name alone that has another. */
    public void delete(String name, @Nullable UUID id) {
        if (id != null
                && findHeading(name)
                        .or(() -> findManifest(name).map(Inventory::heading))
                        .filter(found -> !found.id().equals(id))
                        .isPresent()) {
            return;
        }
        // First, so that it never passes for complete without its files, and last, for one that was being finished.
        bucket.delete(BACKUPS + name + MANIFEST);
        bucket.list(BACKUPS + name + "/").reversed().keySet().forEach(bucket::delete);
        bucket.delete(BACKUPS + name + MANIFEST);
    }

    /** Deletes the files that no backup needs. It lists every file, and reads every manifest. */
    public void sweep() {
        new Sweep(this, bucket).run();
    }

    @Override
    public void close() {
        bucket.close();
    }

    static String nameIn(String key) {
        return key.split("/", 3)[1];
    }

    /** A folder also lists what is still being written. */
    static boolean isWhole(String key) {
        return !key.contains("/.");
    }

    /** The newest complete backup whose records can be read. As a rule it reads one manifest only. */
    Optional<String> latestOf(ClusterId cluster) {
        NavigableMap<Instant, String> byTime = new TreeMap<>();
        for (String name : names()) {
            unlessDamaged(() -> findHeading(name))
                    .filter(heading -> heading.cluster().equals(cluster))
                    .ifPresent(heading -> byTime.put(heading.begun(), name));
        }
        return byTime.descendingMap().values().stream()
                .filter(name -> unlessDamaged(() -> findManifest(name)).isPresent())
                .findFirst();
    }

    private Set<String> names() {
        return bucket.list(BACKUPS).keySet().stream()
                .filter(Archive::isWhole)
                .map(Archive::nameIn)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    Map<String, Long> sizesOf(Stream<StoredFile> files) {
        Map<String, Long> sizes = new HashMap<>();
        files.map(StoredFile::owner).distinct().forEach(owner -> sizes.putAll(bucket.list(StoredFile.folderOf(owner))));
        return sizes;
    }

    Optional<Heading> findHeading(String name) {
        return read(name, BACKUPS + name + BEGUN, Heading::decode);
    }

    Optional<Inventory> findManifest(String name) {
        return read(name, BACKUPS + name + MANIFEST, Inventory::decode);
    }

    <T> Optional<T> read(String name, String key, Function<Decoder, T> content) {
        Optional<InputStream> found = bucket.open(key);
        if (found.isEmpty()) {
            return Optional.empty();
        }
        try (InputStream in = found.get()) {
            return Optional.of(Seal.open(Bytes.wrap(in.readAllBytes()), content));
        } catch (MalformedException e) {
            throw BackupException.damaged(name, key + " cannot be read, since " + e.getMessage());
        } catch (IOException e) {
            throw unreadable(key, e);
        }
    }

    private Optional<BackupInfo> describe(String name) {
        try {
            return findManifest(name)
                    .map(manifest -> manifest.info(name, BackupInfo.State.COMPLETE))
                    .or(() -> findHeading(name).map(heading -> incomplete(name, heading)));
        } catch (BackupException e) {
            if (!e.isDamage()) {
                throw e;
            }
            return Optional.of(new BackupInfo(name, BackupInfo.State.DAMAGED, null, null, null, 0, 0, 0));
        }
    }

    private static <T> Optional<T> unlessDamaged(Supplier<Optional<T>> read) {
        try {
            return read.get();
        } catch (BackupException e) {
            if (!e.isDamage()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private static BackupInfo incomplete(String name, Heading heading) {
        return new BackupInfo(
                name,
                BackupInfo.State.INCOMPLETE,
                heading.id(),
                heading.cluster().value(),
                heading.begun().toString(),
                0,
                0,
                0);
    }

    private BackupException unreadable(String key, IOException failure) {
        return BackupException.forNow("cannot read %s at %s: %s", key, location, failure);
    }
}
