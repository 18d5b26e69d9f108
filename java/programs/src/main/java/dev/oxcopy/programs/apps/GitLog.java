package dev.oxcopy.programs.apps;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.diff.DiffFormatter;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.RefUpdate;
import org.eclipse.jgit.lib.TreeFormatter;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.storage.file.FileBasedConfig;
import org.eclipse.jgit.util.FS;
import org.eclipse.jgit.util.SystemReader;

/** Does what {@code git log -p} does, on a packed repository of text files. */
final class GitLog implements Program {
  private static final int COMMITS = 80;

  /** Enough that a file which changes does so about twice, as in a real history of this length. */
  private static final int FILES = 160;

  private static final int FILE_LINES = 150;
  private static final int EDITS = 3;

  static {
    SystemReader.setInstance(new NoUserFiles());
  }

  private final Git git;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  GitLog(Path inputs) throws IOException {
    git = Git.open(inputs.resolve("manual.git").toFile());
  }

  @Override
  public void run() throws IOException, GitAPIException {
    out.reset();
    try (DiffFormatter diff = new DiffFormatter(out)) {
      diff.setRepository(git.getRepository());
      for (RevCommit commit : git.log().call()) {
        String author = commit.getAuthorIdent().getName();
        String head = "commit " + commit.name() + "\nAuthor: " + author + "\n\n    ";
        out.write((head + commit.getFullMessage() + "\n\n").getBytes(UTF_8));
        if (commit.getParentCount() > 0) {
          diff.format(commit.getParent(0), commit);
        }
      }
    }
  }

  @Override
  public int check() {
    String log = out.toString(UTF_8);
    Program.require((COMMITS - 1L) * EDITS, log.lines().filter(l -> l.startsWith("+Edit")).count());
    return log.hashCode();
  }

  /**
   * Each commit after the first rewrites a few lines, and marks them so that they can be counted.
   */
  static void write(Data data, Path inputs) throws IOException, GitAPIException {
    Random random = new Random(1);
    List<List<String>> files = new ArrayList<>();
    for (int file = 0; file < FILES; file++) {
      files.add(new ArrayList<>(Stream.generate(() -> data.text(60)).limit(FILE_LINES).toList()));
    }
    ObjectId[] blobs = new ObjectId[FILES];
    var init = Git.init().setBare(true).setDirectory(inputs.resolve("manual.git").toFile());
    try (Git git = init.call();
        ObjectInserter store = git.getRepository().newObjectInserter()) {
      List<ObjectId> parents = List.of();
      for (int number = 0; number < COMMITS; number++) {
        for (int file : random.ints(0, FILES).distinct().limit(EDITS).toArray()) {
          files.get(file).set(random.nextInt(FILE_LINES), "Edit " + number + " " + data.text(60));
          blobs[file] = null;
        }
        TreeFormatter tree = new TreeFormatter();
        for (int file = 0; file < FILES; file++) {
          if (blobs[file] == null) {
            byte[] content = (String.join("\n", files.get(file)) + "\n").getBytes(UTF_8);
            blobs[file] = store.insert(Constants.OBJ_BLOB, content);
          }
          tree.append("page" + (100 + file) + ".md", FileMode.REGULAR_FILE, blobs[file]);
        }
        Instant time = Instant.ofEpochSecond(1_750_000_000L + 3600L * number);
        CommitBuilder commit = new CommitBuilder();
        commit.setAuthor(new PersonIdent("user" + number % 7, "", time, ZoneOffset.UTC));
        commit.setCommitter(commit.getAuthor());
        commit.setMessage(data.text(120));
        commit.setTreeId(store.insert(tree));
        commit.setParentIds(parents);
        parents = List.of(store.insert(commit));
      }
      store.flush();
      RefUpdate head = git.getRepository().updateRef(Constants.HEAD);
      head.setNewObjectId(parents.get(0));
      head.update();
      git.gc().call();
    }
  }

  /**
   * Keeps JGit from reading or writing the user's settings. It would also spend seconds measuring
   * the file system's clock, unless the settings state its resolution.
   */
  private static final class NoUserFiles extends SystemReader.Delegate {
    NoUserFiles() {
      super(SystemReader.getInstance());
    }

    @Override
    public FileBasedConfig openUserConfig(Config parent, FS fs) {
      return new FileBasedConfig(parent, null, fs) {
        @Override
        public void load() {}

        @Override
        public boolean isOutdated() {
          return false;
        }

        @Override
        public long getTimeUnit(
            String section, String subsection, String name, long otherwise, TimeUnit unit) {
          return section.equals("filesystem") ? unit.convert(10, TimeUnit.MILLISECONDS) : otherwise;
        }
      };
    }

    @Override
    public FileBasedConfig openSystemConfig(Config parent, FS fs) {
      return openUserConfig(parent, fs);
    }

    @Override
    public FileBasedConfig openJGitConfig(Config parent, FS fs) {
      return openUserConfig(parent, fs);
    }
  }
}
