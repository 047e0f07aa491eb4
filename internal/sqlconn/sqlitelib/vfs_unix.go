//go:build unix

package sqlitelib

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"

	"golang.org/x/sys/unix"
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/garner/garner/internal/writeback"
)

// The file system of a Bulk connection is SQLite's own, with two aids. The write-ahead log, of which
// SQLite writes each page in two calls, goes through a window. And both log and database are synced
// in the background as they are written. What makes that safe:
//
//   - The window is flushed before the log is synced, so a commit reports every failure.
//   - It is flushed before any lock changes, so no late write lands in another writer's turn, and
//     nothing that was read outlives the lock under which it was read.
//   - Writes to the database are put off only as checkpoint_unix.go says: SQLite does not sync after a partial checkpoint.

// bulkVFS gives the name of the file system, as a C string.
var bulkVFS = sync.OnceValue(func() uintptr {
	tls := libc.NewTLS()
	defer tls.Close()
	address := allocate[lib.Tsqlite3_vfs](tls)
	vfs := at[lib.Tsqlite3_vfs](address)
	systemVFS = lib.Xsqlite3_vfs_find(tls, 0)
	*vfs = *at[lib.Tsqlite3_vfs](systemVFS)
	vfs.FzName, vfs.FpNext, vfs.FxOpen = cString(tls, "garner"), 0, funcPointer(openFile)
	lib.Xsqlite3_vfs_register(tls, address, 0)
	return vfs.FzName
})

var (
	systemVFS uintptr
	// aidedFiles maps the address of a sqlite3_file to its *aidedFile.
	aidedFiles sync.Map
)

// aidedFile is an open database or log.
type aidedFile struct {
	// system holds the methods that SQLite gave the file.
	system *lib.Tsqlite3_io_methods
	syncer *writeback.Syncer
	// window is set for a log.
	window *writeback.Window
	// database is set for a log, and log for a database that has one.
	database, log *aidedFile
	fd            int
	// writeLocked, gatherer and scan are a database's.
	writeLocked bool
	gatherer    gatherer
	scan        scan
	// stopReading is set once a database is being read ahead.
	stopReading func()
}

func aided(file uintptr) *aidedFile {
	f, _ := aidedFiles.Load(file)
	return f.(*aidedFile)
}

// These are the signatures of the methods, after the receiver.
type (
	openMethod = func(tls *libc.TLS, vfs, name, file uintptr, flags int32, outFlags uintptr) int32
	ioMethod   = func(tls *libc.TLS, file, data uintptr, size int32, offset int64) int32
)

func openFile(tls *libc.TLS, _, name, file uintptr, flags int32, outFlags uintptr) int32 {
	code := funcAt[openMethod](at[lib.Tsqlite3_vfs](systemVFS).FxOpen)(tls, systemVFS, name, file, flags, outFlags)
	if code != lib.SQLITE_OK || flags&(lib.SQLITE_OPEN_MAIN_DB|lib.SQLITE_OPEN_WAL) == 0 || name == 0 {
		return code
	}
	opened := at[lib.TunixFile](file)
	fd := int(opened.Fh)
	f := &aidedFile{fd: fd, system: at[lib.Tsqlite3_io_methods](opened.FpMethod), syncer: writeback.NewSyncer(func() error { return unix.Fsync(fd) })}
	opened.FpMethod = allocate[lib.Tsqlite3_io_methods](tls)
	methods := at[lib.Tsqlite3_io_methods](opened.FpMethod)
	*methods = *f.system
	methods.FxClose, methods.FxSync = funcPointer(closeFile), funcPointer(syncFile)
	if flags&lib.SQLITE_OPEN_WAL == 0 {
		methods.FxWrite, methods.FxShmLock = funcPointer(writeDatabase), funcPointer(lockLog)
		methods.FxRead, methods.FxFileControl = funcPointer(readDatabase), funcPointer(controlDatabase)
	} else {
		f.window = writeback.NewWindow(descriptor{fd, f.syncer})
		f.database = aided(lib.Xsqlite3_database_file_object(tls, name))
		f.database.log = f
		methods.FxRead, methods.FxWrite = funcPointer(readLog), funcPointer(writeLog)
		methods.FxTruncate, methods.FxFileSize = funcPointer(truncateLog), funcPointer(sizeOfLog)
	}
	aidedFiles.Store(file, f)
	return lib.SQLITE_OK
}

func closeFile(tls *libc.TLS, file uintptr) int32 {
	f := aided(file)
	if f.window != nil {
		f.window.Reset()
		f.database.log = nil
	}
	if f.stopReading != nil {
		f.stopReading()
	}
	_ = f.syncer.Wait() // all that counts has been through syncFile
	aidedFiles.Delete(file)
	defer libc.Xfree(tls, at[lib.TunixFile](file).FpMethod)
	return funcAt[func(*libc.TLS, uintptr) int32](f.system.FxClose)(tls, file)
}

func syncFile(tls *libc.TLS, file uintptr, flags int32) int32 {
	f := aided(file)
	if f.window != nil {
		if err := f.window.Flush(); err != nil {
			return resultCode(err, lib.SQLITE_IOERR_WRITE)
		}
	}
	if err := f.gatherer.err; err != nil {
		f.gatherer.err = nil
		return resultCode(err, lib.SQLITE_IOERR_WRITE)
	}
	code := funcAt[func(*libc.TLS, uintptr, int32) int32](f.system.FxSync)(tls, file, flags)
	return cmp.Or(resultCode(f.syncer.Wait(), lib.SQLITE_IOERR_FSYNC), code)
}

func writeDatabase(tls *libc.TLS, file, data uintptr, size int32, offset int64) int32 {
	f := aided(file)
	if f.scan.reset(); f.gatherer.on {
		return resultCode(f.gather(bytesAt(data, int(size)), offset), lib.SQLITE_IOERR_WRITE)
	}
	f.syncer.Wrote(int(size))
	return funcAt[ioMethod](f.system.FxWrite)(tls, file, data, size, offset)
}

func lockLog(tls *libc.TLS, file uintptr, first, count, flags int32) int32 {
	const writeLock = 0
	f := aided(file)
	switch f.scan.reset(); {
	case f.log == nil:
	case first == writeLock && flags&lib.SQLITE_SHM_UNLOCK != 0:
		f.log.window.Reset()
	default:
		_ = f.log.window.Flush() // the window keeps the error for the commit
	}
	code := funcAt[func(*libc.TLS, uintptr, int32, int32, int32) int32](f.system.FxShmLock)(tls, file, first, count, flags)
	if first == writeLock {
		f.writeLocked = code == lib.SQLITE_OK && flags&lib.SQLITE_SHM_LOCK != 0
	}
	return code
}

func readLog(_ *libc.TLS, file, data uintptr, size int32, offset int64) int32 {
	room := bytesAt(data, int(size))
	n, err := aided(file).window.ReadAt(room, offset)
	if errors.Is(err, io.EOF) {
		clear(room[n:])
		return lib.SQLITE_IOERR_SHORT_READ
	}
	return resultCode(err, lib.SQLITE_IOERR_READ)
}

func writeLog(_ *libc.TLS, file, data uintptr, size int32, offset int64) int32 {
	_, err := aided(file).window.WriteAt(bytesAt(data, int(size)), offset)
	return resultCode(err, lib.SQLITE_IOERR_WRITE)
}

func truncateLog(tls *libc.TLS, file uintptr, size int64) int32 {
	f := aided(file)
	if err := f.window.Flush(); err != nil {
		return resultCode(err, lib.SQLITE_IOERR_WRITE)
	}
	return funcAt[func(*libc.TLS, uintptr, int64) int32](f.system.FxTruncate)(tls, file, size)
}

func sizeOfLog(tls *libc.TLS, file, size uintptr) int32 {
	f := aided(file)
	if err := f.window.Flush(); err != nil {
		return resultCode(err, lib.SQLITE_IOERR_WRITE)
	}
	return funcAt[func(*libc.TLS, uintptr, uintptr) int32](f.system.FxFileSize)(tls, file, size)
}

// ReadAhead asks the system, once and in the background, to cache the file of a Bulk connection.
func (c *Conn) ReadAhead() {
	lib.Xsqlite3_file_control(c.tls, c.db, 0, lib.SQLITE_FCNTL_FILE_POINTER, c.shared)
	found, ok := aidedFiles.Load(c.state().out[0])
	if !ok || found.(*aidedFile).stopReading != nil {
		return
	}
	f := found.(*aidedFile)
	ctx, cancel := context.WithCancel(context.Background())
	var reader sync.WaitGroup
	reader.Go(func() { readAhead(ctx, f.fd) })
	f.stopReading = func() {
		cancel()
		reader.Wait()
	}
}

func resultCode(err error, otherwise int32) int32 {
	switch {
	case err == nil:
		return lib.SQLITE_OK
	case IsDiskFull(err):
		return lib.SQLITE_FULL
	}
	return otherwise
}

// IsDiskFull reports whether an error of the system says that a file cannot grow.
func IsDiskFull(err error) bool {
	return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) || errors.Is(err, unix.EFBIG)
}

// descriptor is a file that SQLite has open, and will close.
type descriptor struct {
	fd     int
	syncer *writeback.Syncer
}

func (d descriptor) ReadAt(p []byte, offset int64) (int, error) {
	return transfer(unix.Pread, d.fd, p, offset, io.EOF)
}

func (d descriptor) WriteAt(p []byte, offset int64) (int, error) {
	defer d.syncer.Wrote(len(p))
	return transfer(unix.Pwrite, d.fd, p, offset, unix.ENOSPC)
}

// transfer repeats a read or a write until all of p is done. It gives stalled if a call does nothing.
func transfer(call func(int, []byte, int64) (int, error), fd int, p []byte, offset int64, stalled error) (done int, _ error) {
	for done < len(p) {
		switch n, err := call(fd, p[done:], offset+int64(done)); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return done, err
		case n == 0:
			return done, stalled
		default:
			done += n
		}
	}
	return done, nil
}
