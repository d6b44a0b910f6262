AWSTemplateFormatVersion: "2010-09-09"
Description: One role for each askback function. Nested in template.yaml.

Parameters:
  TableArn: { Type: String }
  StreamArn: { Type: String }
  StreamFailureQueueArn: { Type: String }
  LogGroupArn: { Type: String }
  SenderEmail: { Type: String }
  EnableSms: { Type: String }
  PermissionsBoundary: { Type: String }

Conditions:
  SendsTexts: !Equals [!Ref EnableSms, "true"]
  Unbounded: !Equals [!Ref PermissionsBoundary, ""]

# Table access is granted by partition key. A transaction has no action of its own:
# it needs the action of each write in it.
Resources:
  WriteLogs:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
            Resource: !Ref LogGroupArn

  ReadStream:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ["dynamodb:DescribeStream", "dynamodb:GetRecords", "dynamodb:GetShardIterator"]
            Resource: !Ref StreamArn
          - Effect: Allow
            Action: dynamodb:ListStreams
            Resource: "*" # This action takes no narrower resource.
          - Effect: Allow
            Action: sqs:SendMessage
            Resource: !Ref StreamFailureQueueArn

  SendMail:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          # SES also checks the sender's domain, its default configuration set and, in the
          # sandbox, the recipient. The condition is what narrows this statement.
          - Sid: SendMail
            Effect: Allow
            Action: ses:SendEmail
            Resource:
              - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:identity/*
              - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:configuration-set/*
            Condition:
              StringEquals:
                ses:FromAddress: !Ref SenderEmail

  SendTexts:
    Type: AWS::IAM::ManagedPolicy
    Condition: SendsTexts
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          # A phone has no ARN, so phones are what is left once every topic and endpoint is excluded.
          - Effect: Allow
            Action: sns:Publish
            NotResource: !Sub arn:${AWS::Partition}:sns:*:*:*
          # SNS passes a text on in its caller's name. AWS's own SNS policy grants it this way.
          - Effect: Allow
            Action: sms-voice:SendTextMessage
            Resource: "*"
            Condition:
              StringEquals:
                aws:CalledViaLast: sns.amazonaws.com

  # It cannot write a person, a team, a connection, a key or a consent, nor touch a sign-in, a contact or a
  # reply code. So no agent can change where questions go, or let itself in. Nor can it write a note,
  # a feedback key (PROJECTS#), a triage grant or a standing approval (CONNECTIONS#), or touch a webhook.
  McpRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: !If [Unbounded, !Ref AWS::NoValue, !Ref PermissionsBoundary]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }
      ManagedPolicyArns: [!Ref WriteLogs]
      Policies:
        - PolicyName: mcp
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: dynamodb:GetItem
                Resource: !Ref TableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys:
                      - KEY#*
                      - TOKEN#*
                      - GRANT#*
                      - CLIENT#*
                      - CONSENT#*
                      - CONNECTIONS#*
                      - PERSON#*
                      - TEAM#*
                      - QUESTION#*
                      - REPEAT#*
                      - USAGE#*
                      - PROJECTS#*
                      - GROUP#*
              - Effect: Allow
                Action: dynamodb:Query
                Resource: !Ref TableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["PROJECTS#*", "REPORT#*", "GROUP#*"]
              - Effect: Allow
                Action: dynamodb:Query
                Resource: !Sub ${TableArn}/index/by_owner
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["GROUPS#*"]
              - Effect: Allow
                Action: dynamodb:Query
                Resource:
                  - !Sub ${TableArn}/index/by_owner
                  - !Sub ${TableArn}/index/by_source
                  - !Sub ${TableArn}/index/open
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["QUESTIONS#*"]
              # One statement, so that a transaction passes even if its keys are judged together.
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource: !Ref TableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys:
                      - QUESTION#*
                      - REPEAT#*
                      - EVENT#*
                      - REPORT#*
                      - GROUP#*
                      - USAGE#*
                      - HOLD#*
                      - CLIENT#*
                      - AUTHORIZATION#*
                      - GRANT#*
                      - TOKEN#*
              - Effect: Allow
                Action: dynamodb:UpdateItem
                Resource: !Ref TableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["QUESTION#*", "USAGE#*", "CLIENT#*", "GRANT#*", "TOKEN#*"]
              - Effect: Allow
                Action: dynamodb:DeleteItem
                Resource: !Ref TableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["HOLD#*", "TOKEN#*", "REPORT#*"]

  AnswerRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: !If [Unbounded, !Ref AWS::NoValue, !Ref PermissionsBoundary]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }
      ManagedPolicyArns:
        - !Ref WriteLogs
        - !Ref SendMail
        - !If [SendsTexts, !Ref SendTexts, !Ref AWS::NoValue]
      Policies:
        - PolicyName: answer
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: dynamodb:GetItem
                Resource: !Ref TableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys:
                      - QUESTION#*
                      - REPEAT#*
                      - PERSON#*
                      - TEAM#*
                      - EMAIL#*
                      - CONNECTIONS#*
                      - AUTHORIZATION#*
                      - CODE#*
                      - SIGNIN#*
                      - USAGE#*
                      - THROTTLE#*
                      - GRANT#*
                      - PHONE#*
                      - TELEGRAM#*
                      - REPLY#*
                      - PROJECTS#*
                      - GROUP#*
                      - WEBHOOKS#*
                      - INBOUND#*
                      - FORM#*
                      - STACK
                      - STACK#PASSKEYS
              - Effect: Allow
                Action: dynamodb:Query
                Resource: !Sub ${TableArn}/index/due
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["CLOSED#*"]
              - Effect: Allow
                Action: dynamodb:Query
                Resource: !Ref TableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys:
                      - CONNECTIONS#*
                      - TEAM#*
                      - USAGE#*
                      - PROJECTS#*
                      - REPORT#*
                      - GROUP#*
                      - WEBHOOKS#*
              - Effect: Allow
                Action: dynamodb:Query
                Resource:
                  - !Sub ${TableArn}/index/by_owner
                  - !Sub ${TableArn}/index/open
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["QUESTIONS#*"]
              - Effect: Allow
                Action: dynamodb:Query
                Resource: !Sub ${TableArn}/index/by_owner
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["GROUPS#*", "REPORTS#*", "NOTICES#*"]
              - Effect: Allow
                Action: dynamodb:Query
                Resource: !Sub ${TableArn}/index/by_source
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["POSTS#*"]
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource: !Ref TableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys:
                      - QUESTION#*
                      - REPEAT#*
                      - PERSON#*
                      - TEAM#*
                      - EMAIL#*
                      - CONNECTIONS#*
                      - KEY#*
                      - CONSENT#*
                      - CODE#*
                      - SIGNIN#*
                      - ERASURE#*
                      - AUTHORIZATION#*
                      - USAGE#*
                      - THROTTLE#*
                      - PHONE#*
                      - TELEGRAM#*
                      - INBOUND#*
                      - FORM#*
                      - PROJECTS#*
                      - GROUP#*
                      - REPORT#*
                      - WEBHOOKS#*
                      - EVENT#*
              - Effect: Allow
                Action: dynamodb:UpdateItem
                Resource: !Ref TableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["QUESTION#*", "PERSON#*", "TEAM#*", "CODE#*", "USAGE#*", "THROTTLE#*", "STACK#PASSKEYS"]
              - Effect: Allow
                Action: dynamodb:DeleteItem
                Resource: !Ref TableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys:
                      - AUTHORIZATION#*
                      - CODE#*
                      - SIGNIN#*
                      - CONNECTIONS#*
                      - USAGE#*
                      - PERSON#*
                      - TEAM#*
                      - EMAIL#*
                      - PHONE#*
                      - TELEGRAM#*
                      - KEY#*
                      - PROJECTS#*
                      - REPORT#*
                      - WEBHOOKS#*
                      - FORM#*

  NotifierRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: !If [Unbounded, !Ref AWS::NoValue, !Ref PermissionsBoundary]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }
      ManagedPolicyArns:
        - !Ref WriteLogs
        - !Ref SendMail
        - !Ref ReadStream
        - !If [SendsTexts, !Ref SendTexts, !Ref AWS::NoValue]
      Policies:
        - PolicyName: notifier
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: dynamodb:GetItem
                Resource: !Ref TableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["QUESTION#*", "PERSON#*", "TEAM#*"]
              - Effect: Allow
                Action: dynamodb:Query
                Resource: !Ref TableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["EVENT#*"]
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource: !Ref TableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["QUESTION#*", "REPLY#*", "EVENT#*"]
              - Effect: Allow
                Action: dynamodb:UpdateItem
                Resource: !Ref TableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["QUESTION#*", "THROTTLE#*"]

  SweeperRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: !If [Unbounded, !Ref AWS::NoValue, !Ref PermissionsBoundary]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }
      ManagedPolicyArns: [!Ref WriteLogs, !Ref ReadStream]
      Policies:
        - PolicyName: sweeper
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: dynamodb:Query
                Resource: !Sub ${TableArn}/index/due
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["DUE#*"]
              - Effect: Allow
                Action: dynamodb:Query
                Resource: !Sub ${TableArn}/index/by_owner
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["QUESTIONS#*", "NOTICES#*", "REPORTS#*", "GROUPS#*"]
              - Effect: Allow
                Action: dynamodb:Query
                Resource: !Sub ${TableArn}/index/open
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["QUESTIONS#*"]
              - Effect: Allow
                Action: dynamodb:Query
                Resource: !Ref TableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["CONNECTIONS#*", "USAGE#*", "PROJECTS#*", "WEBHOOKS#*", "TEAM#CHANGES#*", "GROUP#*", "REPORT#*"]
              - Effect: Allow
                Action: dynamodb:GetItem
                Resource: !Ref TableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys:
                      - QUESTION#*
                      - ERASURE#*
                      - PERSON#*
                      - TEAM#*
                      - PROJECTS#*
                      - REPORT#*
                      - GROUP#*
                      - WEBHOOKS#*
                      - EVENT#*
                      - STACK
              # Erasing an account gives each of its keys a lifetime, and each of its projects an erasure.
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource: !Ref TableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["QUESTION#*", "KEY#*", "ERASURE#*", "GROUP#*", "REPORT#*", "EVENT#*", "STACK"]
              - Effect: Allow
                Action: dynamodb:UpdateItem
                Resource: !Ref TableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["QUESTION#*", "TEAM#*", "REPORT#*", "GROUP#*"]
              - Effect: Allow
                Action: dynamodb:DeleteItem
                Resource: !Ref TableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys:
                      - QUESTION#*
                      - TEAM#CHANGES#*
                      - CONNECTIONS#*
                      - USAGE#*
                      - ERASURE#*
                      - KEY#*
                      - PROJECTS#*
                      - REPORT#*
                      - GROUP#*
                      - WEBHOOKS#*

Outputs:
  McpRoleArn:
    Value: !GetAtt McpRole.Arn
  AnswerRoleArn:
    Value: !GetAtt AnswerRole.Arn
  NotifierRoleArn:
    Value: !GetAtt NotifierRole.Arn
  SweeperRoleArn:
    Value: !GetAtt SweeperRole.Arn
