"""A stand-in for the Hugging Face Hub on loopback. It answers the requests that huggingface_hub's source makes."""

import base64
import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from urllib.parse import parse_qs, unquote, urlsplit

import yaml

USER = "tester"
TOKEN = "hf_standInWriteToken"
READ_TOKEN = "hf_standInReadToken"
LFS_SUFFIXES = (".parquet", ".safetensors", ".bin")

_API = r"/api/(?P<kind>dataset|model)s/(?P<name>[^/]+/[^/]+)"
_WEB = r"/(?:(?P<kind>dataset)s/)?(?P<name>[^/]+/[^/]+)"
ROUTES = [
    ("GET", "/api/whoami-v2", "whoami"),
    ("POST", "/api/validate-yaml", "validate_yaml"),
    ("POST", "/api/repos/create", "create"),
    ("PUT", "/lfs/(?P<oid>.+)", "upload"),
    ("GET", _API + "(?:/revision/(?P<revision>[^/]+))?", "info"),
    ("GET", _API + "/tree/(?P<revision>[^/]+)/?(?P<folder>.*)", "tree"),
    ("POST", _API + "/paths-info/(?P<revision>[^/]+)", "paths_info"),
    ("POST", _API + "/preupload/main", "preupload"),
    ("POST", _API + "/commit/main", "commit"),
    ("POST", _WEB + r"\.git/info/lfs/objects/batch", "batch"),
    ("GET", _WEB + "/resolve/(?P<revision>[^/]+)/(?P<path>.+)", "download"),
]


@dataclass
class Repo:
    name: str
    url: str
    private: bool
    commits: dict = field(default_factory=dict)
    """The files of each commit, by its hash, oldest first."""

    @property
    def head(self):
        return next(reversed(self.commits))

    @property
    def files(self):
        return self.commits[self.head]

    def commit(self, changes):
        """Add a commit, from each path's bytes, or None to delete it."""
        files = (self.files if self.commits else {}) | changes
        sha = hashlib.sha1(f"{self.url} {len(self.commits)}".encode()).hexdigest()
        self.commits[sha] = {path: data for path, data in files.items() if data is not None}


class Hub(ThreadingHTTPServer):
    """Use as `with Hub(folder) as hub`, and give `hub.environment` to a new process.

    `repos` is keyed like `("dataset", "tester/name")`. `requests` names the routes that were called. `before` maps a
    route to a function that runs first; if that raises `HubError` or `ConnectionError`, the request fails.
    """

    def __init__(self, home):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.blobs, self.before, self.requests = {}, {}, {}, []
        # datasets also calls the viewer's host. As the proxy for every host, the stand-in lets no request leave.
        proxies = dict.fromkeys(("http_proxy", "https_proxy", "all_proxy"), self.url) | {"no_proxy": "127.0.0.1"}
        self.environment = {
            **proxies,
            **{name.upper(): value for name, value in proxies.items()},
            "HF_ENDPOINT": self.url,
            "HF_TOKEN": TOKEN,
            "HF_HOME": str(home),
            "HF_HUB_CACHE": str(home / "hub"),
            "HF_TOKEN_PATH": str(home / "token"),
            "HF_DATASETS_CACHE": str(home / "datasets"),
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
        }

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def create(self, name, kind="dataset", private=True):
        prefix = "datasets/" if kind == "dataset" else ""
        repo = self.repos[kind, name] = Repo(name, f"{self.url}/{prefix}{name}", private)
        repo.commit({".gitattributes": b"*.parquet filter=lfs diff=lfs merge=lfs -text\n"})
        return repo


class HubError(Exception):
    def __init__(self, status, message, code="", **fields):
        self.reply = {"error": message, **fields}, status, {"X-Error-Code": code, "X-Error-Message": message}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_GET(self):
        url = urlsplit(self.path)
        self.query = parse_qs(url.query)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        try:
            reply = self.route(url.path)
        except HubError as error:
            reply = error.reply
        except ConnectionError:
            return
        self.send(*reply if isinstance(reply, tuple) else (reply, 200, {}))

    do_HEAD = do_POST = do_PUT = do_GET

    def route(self, path):
        for method, pattern, name in ROUTES:
            if method == self.command.replace("HEAD", "GET") and (match := re.fullmatch(pattern, path)):
                self.server.requests.append(name)
                self.server.before.get(name, lambda: None)()
                parts = {key: unquote(value) for key, value in match.groupdict().items() if value}
                if "name" in parts:
                    self.open_repo(parts.pop("kind", "model"), parts.pop("name"), parts.pop("revision", "main"))
                return getattr(self, name)(**parts)
        raise HubError(404, "No such route")

    def send(self, content, status, headers):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def open_repo(self, kind, name, revision):
        self.repo = self.server.repos.get((kind, name))
        if self.repo is None or (self.repo.private and self.token not in (TOKEN, READ_TOKEN)):
            raise HubError(404 if self.token else 401, "Repository not found", "RepoNotFound")
        self.sha = self.repo.head if revision == "main" else revision
        if self.sha not in self.repo.commits:
            raise HubError(404, "Invalid rev id", "RevisionNotFound")
        self.files = self.repo.commits[self.sha]

    def require_writer(self, name):
        if self.token != TOKEN or not name.startswith(f"{USER}/"):
            raise HubError(403, f"You don't have the rights to write to {name}")

    def whoami(self):
        if self.token not in (TOKEN, READ_TOKEN):
            raise HubError(401, "Invalid credentials in Authorization header")
        token = {"displayName": "test", "role": "write" if self.token == TOKEN else "read"}
        return {"type": "user", "name": USER, "orgs": [], "auth": {"type": "access_token", "accessToken": token}}

    def validate_yaml(self):
        header = re.match(r"---\r?\n(.*?)\n---", json.loads(self.body)["content"], re.DOTALL)
        try:
            yaml.safe_load(header[1] if header else "")
        except yaml.YAMLError as error:
            raise HubError(400, "Invalid YAML", errors=[{"message": str(error)}]) from error
        return {}

    def create(self):
        asked = json.loads(self.body)
        kind, name = asked.get("type", "model"), f"{asked['organization'] or USER}/{asked['name']}"
        self.require_writer(name)
        if repo := self.server.repos.get((kind, name)):
            raise HubError(409, "You already created this repo", url=repo.url)
        return {"url": self.server.create(name, kind, private=asked.get("visibility") == "private").url}

    def info(self):
        siblings = [{"rfilename": path} for path in self.files]
        return {"id": self.repo.name, "sha": self.sha, "private": self.repo.private, "siblings": siblings}

    def entries(self):
        folders = {str(parent) for path in self.files for parent in PurePosixPath(path).parents} - {"."}
        return [{"type": "directory", "path": path, "oid": self.sha, "size": 0} for path in sorted(folders)] + [
            {"type": "file", "path": path, "oid": object_id(path, data), "size": len(data)}
            for path, data in self.files.items()
        ]

    def tree(self, folder=""):
        prefix = folder and f"{folder}/"
        inside = [entry for entry in self.entries() if entry["path"].startswith(prefix)]
        if folder and not inside:
            raise HubError(404, "Entry not found", "EntryNotFound")
        recursive = self.query.get("recursive", [""])[0].lower() == "true"
        return [entry for entry in inside if recursive or "/" not in entry["path"].removeprefix(prefix)]

    def paths_info(self):
        return [entry for entry in self.entries() if entry["path"] in parse_qs(self.body.decode())["paths"]]

    def download(self, path):
        if path not in self.files:
            raise HubError(404, "Entry not found", "EntryNotFound")
        data = self.files[path]
        headers = {"X-Repo-Commit": self.sha, "ETag": f'"{object_id(path, data)}"', "Accept-Ranges": "bytes"}
        if wanted := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            start, end = int(wanted[1]), min(int(wanted[2] or len(data)), len(data) - 1)
            return data[start : end + 1], 206, headers | {"Content-Range": f"bytes {start}-{end}/{len(data)}"}
        return data, 200, headers

    def preupload(self):
        self.require_writer(self.repo.name)
        return {
            "files": [
                {
                    "path": path,
                    "uploadMode": "lfs" if path.endswith(LFS_SUFFIXES) else "regular",
                    "shouldIgnore": False,
                    "oid": object_id(path, self.files[path]) if path in self.files else None,
                }
                for path in (file["path"] for file in json.loads(self.body)["files"])
            ]
        }

    def batch(self):
        objects = json.loads(self.body)["objects"]
        for each in objects:
            if each["oid"] not in self.server.blobs:
                each["actions"] = {"upload": {"href": f"{self.server.url}/lfs/{each['oid']}"}}
        return {"transfer": "basic", "objects": objects}

    def upload(self, oid):
        if hashlib.sha256(self.body).hexdigest() != oid:
            raise HubError(400, "The content does not match its checksum")
        self.server.blobs[oid] = self.body
        return {}

    def commit(self):
        self.require_writer(self.repo.name)
        changes = {}
        for line in map(json.loads, self.body.splitlines()):
            key, value = line["key"], line["value"]
            if key == "header":
                if value.get("parentCommit", self.sha) != self.sha:
                    raise HubError(412, "A commit has happened since. Please refresh and try again.")
            elif key == "file":
                changes[value["path"]] = base64.b64decode(value["content"])
            elif key == "lfsFile":
                changes[value["path"]] = self.server.blobs[value["oid"]]
            elif key == "deletedFile" and value["path"] in self.files:
                changes[value["path"]] = None
            else:
                raise HubError(404, "A file with this name doesn't exist", "EntryNotFound")
        self.repo.commit(changes)
        return {"commitUrl": f"{self.repo.url}/commit/{self.repo.head}", "commitOid": self.repo.head}


def object_id(path, data):
    if path.endswith(LFS_SUFFIXES):
        return hashlib.sha256(data).hexdigest()
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data)).hexdigest()
