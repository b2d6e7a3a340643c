"""The documents from which an app learns how to connect (RFC 9728 and RFC 8414)."""

from typing import Any

from fastapi import Request

from cluckwork.core.access import FARM_READ, SCOPES
from cluckwork.http.bearer import toolsets_query
from cluckwork.http.runtime import runtime_of
from cluckwork.oauth.assertions import SIGNING_ALGORITHMS
from cluckwork.oauth.flows import AUTH_METHODS, GRANT_TYPES
from cluckwork.oauth.resources import API_PATH, MCP_PATH
from cluckwork.oauth.routing import protocol_router
from cluckwork.oauth.server import AUTHORIZE_PATH, REGISTER_PATH, REVOKE_PATH, TOKEN_PATH

router = protocol_router()

_RESOURCE = "/.well-known/oauth-protected-resource"
_GET = ["GET", "OPTIONS"]


@router.api_route(_RESOURCE, methods=_GET)
@router.api_route(_RESOURCE + MCP_PATH, methods=_GET)
@router.api_route(f"{_RESOURCE}{MCP_PATH}/", methods=_GET)
async def mcp_metadata(request: Request) -> dict[str, Any]:
    return _resource(request, MCP_PATH + toolsets_query(request))


@router.api_route(_RESOURCE + API_PATH, methods=_GET)
async def api_metadata(request: Request) -> dict[str, Any]:
    return _resource(request, API_PATH)


@router.api_route("/.well-known/oauth-authorization-server", methods=_GET)
async def server_metadata(request: Request) -> dict[str, Any]:
    issuer = runtime_of(request).public_url
    return {
        "issuer": issuer,
        "authorization_endpoint": issuer + AUTHORIZE_PATH,
        "token_endpoint": issuer + TOKEN_PATH,
        "revocation_endpoint": issuer + REVOKE_PATH,
        "registration_endpoint": issuer + REGISTER_PATH,
        "scopes_supported": list(SCOPES),
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": GRANT_TYPES,
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": AUTH_METHODS,
        "token_endpoint_auth_signing_alg_values_supported": SIGNING_ALGORITHMS,
        "revocation_endpoint_auth_methods_supported": AUTH_METHODS,
        "revocation_endpoint_auth_signing_alg_values_supported": SIGNING_ALGORITHMS,
        "authorization_response_iss_parameter_supported": True,
        "client_id_metadata_document_supported": runtime_of(request).client_documents,
    }


def _resource(request: Request, path: str) -> dict[str, Any]:
    public_url = runtime_of(request).public_url
    return {
        "resource": public_url + path,
        "resource_name": "Cluckwork",
        "authorization_servers": [public_url],
        # Apps ask for all that is listed here. The consent page offers the rest.
        "scopes_supported": [FARM_READ.name],
        "bearer_methods_supported": ["header"],
    }
