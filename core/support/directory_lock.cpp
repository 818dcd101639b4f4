#include "core/support/directory_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <condition_variable>
#include <fstream>
#include <mutex>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <thread>
#include <vector>

namespace tourlab {
namespace {

namespace fs = std::filesystem;

// A lease is named `.lease-HOST@BOOT_ID.RANDOM`.
constexpr std::string_view kLeasePrefix = ".lease-";
constexpr std::chrono::seconds kRenewalInterval{5};

class DirectoryDescriptor {
 public:
  explicit DirectoryDescriptor(const fs::path& path) : value_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {}
  ~DirectoryDescriptor() {
    if (value_ >= 0) close(value_);
  }
  DirectoryDescriptor(const DirectoryDescriptor&) = delete;
  DirectoryDescriptor& operator=(const DirectoryDescriptor&) = delete;

  int get() const { return value_; }

 private:
  int value_;
};

enum class FlockResult : std::uint8_t { Acquired, Held, Unsupported };

FlockResult tryFlock(const DirectoryDescriptor& directory, int operation) {
  if (flock(directory.get(), operation | LOCK_NB) == 0) return FlockResult::Acquired;
  return errno == EWOULDBLOCK ? FlockResult::Held : FlockResult::Unsupported;
}

// The boot ID distinguishes machines that have the same host name.
const std::string& getLocalLeaseStem() {
  static const std::string stem = [] {
    utsname system{};
    uname(&system);
    std::string bootId;
    std::ifstream("/proc/sys/kernel/random/boot_id") >> bootId;
    return fmt::format("{}{}@{}", kLeasePrefix, static_cast<const char*>(system.nodename), bootId);
  }();
  return stem;
}

std::string getHostName(const fs::path& lease) {
  const std::string suffix = lease.filename().string().substr(kLeasePrefix.size());
  return suffix.substr(0, suffix.find('@'));
}

std::vector<fs::path> listLeases(const fs::path& directory) {
  std::vector<fs::path> leases;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, ignored)) {
    if (DirectoryLock::isLeaseFile(entry.path())) leases.push_back(entry.path());
  }
  return leases;
}

bool isLeaseValid(const fs::path& lease, FlockResult flockResult, fs::file_time_type now) {
  if (flockResult == FlockResult::Acquired && lease.stem() == getLocalLeaseStem()) return false;
  std::error_code error;
  const fs::file_time_type renewalTime = fs::last_write_time(lease, error);
  return !error && std::chrono::abs(now - renewalTime) < DirectoryLock::kLeaseTimeout;
}

}  // namespace

class DirectoryLock::Impl {
 public:
  explicit Impl(const fs::path& directory)
      : directory_((fs::absolute(directory) / "").lexically_normal()), descriptor_(directory) {
    if (descriptor_.get() < 0)
      throw InputError("{}: cannot open: {}", directory.string(), std::generic_category().message(errno));
    // `isHeld` takes the flock briefly, and two machines that create leases simultaneously both withdraw, so
    // it retries after random delays.
    constexpr int kMaxAttempts = 20;
    std::random_device random;
    for (int attempt = 1; const std::optional<std::string> holder = tryAcquire(); ++attempt) {
      if (attempt == kMaxAttempts)
        throw DirectoryLockedError("{}: another process is training in this directory{}", directory.string(),
                                   *holder);
      std::this_thread::sleep_for(std::chrono::milliseconds(5 + random() % 10));
    }
    if (leaseName_.empty()) return;
    renewalThread_ = std::jthread([this](const std::stop_token& stop) { renewUntilStopped(stop); });
    const std::scoped_lock lock(getRegistry().mutex);
    getRegistry().locks.insert(this);
  }

  ~Impl() {
    const std::scoped_lock lock(getRegistry().mutex);
    getRegistry().locks.erase(this);
    removeLease();
  }
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;

  static void checkLeases(const fs::path& path) {
    const std::string absolutePath = fs::absolute(path).lexically_normal();
    const std::scoped_lock lock(getRegistry().mutex);
    for (const Impl* held : getRegistry().locks) {
      if (absolutePath.starts_with(held->directory_.native()) && !held->renewLease())
        throw DirectoryLockedError("{}: not written, because this process no longer holds the lock of {}",
                                   path.string(), held->directory_.string());
    }
  }

 private:
  // The locks of this process that have a lease.
  struct Registry {
    std::mutex mutex;
    std::set<const Impl*> locks;
  };
  static Registry& getRegistry() {
    static Registry registry;
    return registry;
  }

  // Returns nothing on success, and otherwise the details of the holder for the error message. It creates its
  // lease before it lists the others, so of two concurrent callers at least one sees the other.
  std::optional<std::string> tryAcquire() {
    const FlockResult flockResult = tryFlock(descriptor_, LOCK_EX);
    if (flockResult == FlockResult::Held) return "";
    // The file server's clock sets the times of all leases, so the machines' clocks need not agree.
    const fs::file_time_type now =
        createLease() ? fs::last_write_time(directory_ / leaseName_) : fs::file_time_type::clock::now();
    std::vector<fs::path> otherLeases = listLeases(directory_);
    std::erase(otherLeases, directory_ / leaseName_);
    for (const fs::path& lease : otherLeases) {
      if (!isLeaseValid(lease, flockResult, now)) continue;
      removeLease();
      return fmt::format(", on host {}; if it was killed, its lock expires within {} s", getHostName(lease),
                         kLeaseTimeout.count());
    }
    for (const fs::path& lease : otherLeases) unlink(lease.c_str());
    return std::nullopt;
  }

  // False for a read-only directory, which needs no lease because the holder cannot change it.
  bool createLease() {
    leaseName_ = fmt::format("{}.{:08x}", getLocalLeaseStem(), std::random_device()());
    const int file =
        openat(descriptor_.get(), leaseName_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    if (file >= 0) {
      close(file);
      return true;
    }
    const std::error_code error(errno, std::generic_category());
    if (error != std::errc::read_only_file_system && error != std::errc::permission_denied)
      throw std::runtime_error(
          fmt::format("{}: cannot write the lock file: {}", directory_.string(), error.message()));
    leaseName_.clear();
    return false;
  }

  // Relative to the descriptor, so that it works after the holder has renamed the directory.
  void removeLease() const {
    if (!leaseName_.empty()) unlinkat(descriptor_.get(), leaseName_.c_str(), 0);
  }

  // False if the lease is gone: a process that takes over an expired lease deletes it.
  bool renewLease() const {
    return utimensat(descriptor_.get(), leaseName_.c_str(), nullptr, 0) == 0 ||
           (errno != ENOENT && errno != ESTALE);
  }

  void renewUntilStopped(const std::stop_token& stop) const {
    std::mutex mutex;
    std::condition_variable_any timer;
    std::unique_lock lock(mutex);
    while (!timer.wait_for(lock, stop, kRenewalInterval, [&] { return stop.stop_requested(); })) renewLease();
  }

  fs::path directory_;  // absolute, with a trailing slash
  DirectoryDescriptor descriptor_;
  std::string leaseName_;
  std::jthread renewalThread_;
};

DirectoryLock::DirectoryLock(const fs::path& directory) : impl_(std::make_unique<Impl>(directory)) {}

DirectoryLock::~DirectoryLock() = default;

bool DirectoryLock::isHeld(const fs::path& directory) {
  const DirectoryDescriptor descriptor(directory);
  if (descriptor.get() < 0) return false;
  const FlockResult flockResult = tryFlock(descriptor, LOCK_SH);
  if (flockResult == FlockResult::Held) return true;
  return std::ranges::any_of(listLeases(directory), [&](const fs::path& lease) {
    return isLeaseValid(lease, flockResult, fs::file_time_type::clock::now());
  });
}

bool DirectoryLock::isLeaseFile(const fs::path& path) {
  return path.filename().string().starts_with(kLeasePrefix);
}

void DirectoryLock::checkLeases(const fs::path& path) { Impl::checkLeases(path); }

}  // namespace tourlab
