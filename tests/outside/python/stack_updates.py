"""Mends three ways in which ministack deploys or updates a stack unlike CloudFormation."""

from typing import Any

from ministack.services import lambda_svc
from ministack.services.cloudformation import engine, provisioners

Resource = tuple[str, dict[str, Any]]

stock_provision = provisioners._provision_resource
stock_update = provisioners._update_resource
stock_distribution = provisioners._cf_distribution_config
attributes: dict[str, dict[str, Any]] = {}


def provision(*args: Any) -> Resource:
    physical_id, made = stock_provision(*args)
    attributes[physical_id] = made
    return physical_id, made


def update(kind: str, old_id: str, *args: Any) -> Resource:
    physical_id, kept = stock_update(kind, old_id, *args)
    # An unchanged resource of a nested stack comes back without its attributes.
    attributes[physical_id] = kept or attributes.get(physical_id, {})
    return physical_id, attributes[physical_id]


def update_mapping(*args: Any) -> Resource:
    physical_id, kept = provisioners._lambda_esm_update(*args)
    # A mapping that leaves an alias keeps the alias's name.
    mapping = lambda_svc._esms[physical_id]
    mapping["Qualifier"] = lambda_svc._resolve_name_and_qualifier(mapping["FunctionArn"])[1]
    return physical_id, kept


def distribution(properties: dict[str, Any], *args: Any) -> Any:
    # In a nested stack, a reference to a secret is left as it was written.
    return stock_distribution(engine._resolve_dynamic_references(properties)[0], *args)


def mend() -> None:
    provisioners._cf_distribution_config = distribution
    provisioners._provision_resource = provision
    provisioners._update_resource = update
    provisioners._RESOURCE_HANDLERS["AWS::Lambda::EventSourceMapping"]["update"] = update_mapping
