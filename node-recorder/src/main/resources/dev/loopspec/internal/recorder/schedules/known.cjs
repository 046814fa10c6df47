// Lists the features of Node that a script may use while loopspec can still find all its possible outputs. Each such
// feature is either controlled by loopspec, or gives the same result in every run. If the script uses anything else,
// its list of outputs is reported as incomplete.
//
// The lists called `others` name the features that are not controlled. For async resources, they supply the wording of
// messages. They also let a test notice when Node adds a name that is in neither list.
'use strict';

/** @param {string} names */
const set = (names) => new Set(names.trim().split(/\s+/));
/** @param {Record<string, string>} byReason @returns {Map<string, string>} */
const reasons = (byReason) =>
  new Map(Object.entries(byReason).flatMap(([reason, names]) => [...set(names)].map((name) => [name, reason])));

/** The types of async resource, as async_hooks names them. */
const RESOURCES = {
  controlled: set(`
    NONE PROMISE Timeout Immediate TickObject Microtask MESSAGEPORT TTYWRAP DNSCHANNEL
    FSREQCALLBACK FSREQPROMISE FILEHANDLE FILEHANDLECLOSEREQ DIRHANDLE ZLIB GETADDRINFOREQWRAP GETNAMEINFOREQWRAP
    ARGON2REQUEST CHECKPRIMEREQUEST CIPHERREQUEST DERIVEBITSREQUEST HASHREQUEST KEYEXPORTREQUEST PBKDF2REQUEST RANDOMBYTESREQUEST
    SCRYPTREQUEST SIGNREQUEST VERIFYREQUEST
    TCPWRAP TCPSERVERWRAP TCPCONNECTWRAP PIPEWRAP PIPESERVERWRAP PIPECONNECTWRAP WRITEWRAP SHUTDOWNWRAP HTTPINCOMINGMESSAGE HTTPCLIENTREQUEST`),
  others: reasons({
    'starts a child process': 'PROCESSWRAP',
    'uses a worker thread':
      'WORKER WORKERCPUPROFILE WORKERCPUUSAGE WORKERHEAPPROFILE WORKERHEAPSNAPSHOT WORKERHEAPSTATISTICS',
    'watches files': 'FSEVENTWRAP STATWATCHER',
    'asks a name server': 'QUERYWRAP',
    'uses UDP':
      'UDPWRAP UDPSENDWRAP JSUDPWRAP DTLS_ENDPOINT DTLS_SESSION QUIC_ENDPOINT QUIC_LOGSTREAM QUIC_PACKET QUIC_SESSION QUIC_STREAM QUIC_UDP',
    'uses TLS': 'TLSWRAP JSSTREAM',
    'uses HTTP/2': 'HTTP2PING HTTP2SESSION HTTP2SETTINGS HTTP2STREAM STREAMPIPE',
    'listens for a signal': 'SIGNALWRAP SIGINTWATCHDOG',
    'generates a random key or prime': 'KEYGENREQUEST KEYPAIRGENREQUEST RANDOMPRIMEREQUEST',
    'measures the process itself': 'ELDHISTOGRAM HEAPSNAPSHOT',
    'reads a Blob': 'BLOBREADER',
    'uses a Web Lock': 'LOCKS',
  }),
};

const GLOBALS = {
  controlled: set(`
    globalThis global undefined NaN Infinity eval isFinite isNaN parseFloat parseInt escape unescape decodeURI decodeURIComponent encodeURI
    encodeURIComponent Object Function Array Number Boolean String Symbol BigInt RegExp JSON Reflect Proxy Promise Map Set WeakMap WeakSet
    Iterator DisposableStack AsyncDisposableStack Date Math Intl Temporal Atomics WebAssembly
    Error AggregateError EvalError RangeError ReferenceError SuppressedError SyntaxError TypeError URIError DOMException QuotaExceededError
    ArrayBuffer SharedArrayBuffer DataView Buffer Int8Array Int16Array Int32Array BigInt64Array Uint8Array Uint8ClampedArray Uint16Array
    Uint32Array BigUint64Array Float16Array Float32Array Float64Array
    console process setTimeout clearTimeout setInterval clearInterval setImmediate clearImmediate queueMicrotask structuredClone atob btoa
    URL URLPattern URLSearchParams TextDecoder TextEncoder AbortController AbortSignal Blob File Navigator navigator
    Event EventTarget CloseEvent CustomEvent ErrorEvent MessageEvent MessageChannel MessagePort BroadcastChannel
    ReadableStream ReadableByteStreamController ReadableStreamBYOBReader ReadableStreamBYOBRequest ReadableStreamDefaultController
    ReadableStreamDefaultReader WritableStream WritableStreamDefaultController WritableStreamDefaultWriter TransformStream
    TransformStreamDefaultController ByteLengthQueuingStrategy CountQueuingStrategy TextDecoderStream TextEncoderStream CompressionStream
    DecompressionStream fetch FormData Headers Request Response WebSocket crypto Crypto CryptoKey SubtleCrypto
    performance Performance PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserverEntryList PerformanceResourceTiming`),
  others: set('WeakRef FinalizationRegistry PerformanceObserver Storage localStorage sessionStorage'),
};

/**
 * Node's modules. Merely loading a module such as child_process is harmless, so it is listed as controlled. Really
 * using it creates an async resource, and RESOURCES says whether that resource is controlled.
 */
const MODULES = {
  controlled: set(`
    assert assert/strict async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns dns/promises domain
    events fs fs/promises http http2 https module net os path path/posix path/win32 perf_hooks process punycode querystring readline
    readline/promises repl stream stream/consumers stream/promises stream/web string_decoder sys timers timers/promises tls tty url util
    util/types v8 vm worker_threads zlib _http_agent _http_client _http_common _http_incoming _http_outgoing _http_server _stream_duplex
    _stream_passthrough _stream_readable _stream_transform _stream_wrap _stream_writable _tls_common _tls_wrap`),
  others: set('inspector inspector/promises sea test test/reporters ffi sqlite trace_events wasi'),
};

/** These can change files without going through the fs binding, so guard.cjs cannot back the files up first. */
const CHANGE_FILES_UNSEEN = set('ffi sqlite trace_events wasi v8.writeHeapSnapshot process.report localStorage');

/**
 * Some modules and objects are only partly controlled. For each, this lists the functions and getters that are
 * controlled.
 */
const MEMBERS = {
  async_hooks: set('AsyncLocalStorage AsyncResource'),
  crypto: set(`
    argon2 argon2Sync checkPrime checkPrimeSync createCipheriv createDecipheriv createHash createHmac createPrivateKey createPublicKey
    createSecretKey createVerify getCipherInfo getCiphers getCurves getFips getHashes hash hkdf hkdfSync pbkdf2 pbkdf2Sync scrypt scryptSync
    timingSafeEqual verify Cipheriv Decipheriv Hash Hmac KeyObject Verify X509Certificate fips subtle webcrypto
    getRandomValues randomBytes randomFill randomFillSync randomInt randomUUID`),
  os: set(
    'arch availableParallelism endianness homedir hostname machine platform release tmpdir totalmem type userInfo version',
  ),
  perf_hooks: set('Performance PerformanceEntry PerformanceMark PerformanceMeasure createHistogram'),
  v8: set('serialize deserialize Serializer Deserializer DefaultSerializer DefaultDeserializer cachedDataVersionTag'),
  vm: set('Script compileFunction createContext createScript isContext runInContext runInNewContext runInThisContext'),
  process: set(`
    _exiting _fatalException _rawDebug _tickCallback allowedNodeEnvironmentFlags chdir cwd emitWarning exit exitCode getBuiltinModule getegid
    geteuid getgid getgroups getuid hrtime loadEnvFile nextTick openStdin reallyExit ref unref stderr stdin stdout umask uptime
    setSourceMapsEnabled sourceMapsEnabled addUncaughtExceptionCaptureCallback hasUncaughtExceptionCaptureCallback
    setUncaughtExceptionCaptureCallback`),
  performance: set(
    'constructor now timeOrigin mark measure clearMarks clearMeasures getEntries getEntriesByName getEntriesByType',
  ),
  Atomics: set('add and compareExchange exchange isLockFree load notify or pause store sub wait xor'),
  'Temporal.Now': set('timeZoneId'),
};

module.exports = { RESOURCES, GLOBALS, MODULES, MEMBERS, CHANGE_FILES_UNSEEN };
